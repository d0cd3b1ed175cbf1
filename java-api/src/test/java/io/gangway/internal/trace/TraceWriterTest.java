package io.gangway.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceWriterTest {
  private final ByteBuffer memory = ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);

  @ParameterizedTest
  @CsvSource({"256k,262144", "64M,67108864", "1.5 MiB,1572864", "1GB,1073741824", "300000,300000"})
  void sizesAreReadAsPeopleWriteThem(String text, int bytes) {
    assertThat(TraceSettings.parseSize(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"64", "255k", "2g", "-1m", "m", "99999999999999999999999k"})
  void otherSizesAreRefused(String text) {
    assertThatThrownBy(() -> TraceSettings.parseSize(text)).hasMessageContaining("256k to 1g");
  }

  @Test
  void runsGiveTheirRanksBack() {
    assertThat(Channel.runs(IntStream.range(0, 1024).toArray())).containsExactly(0, 1, 1024);
    Random random = new Random(7);
    for (int round = 0; round < 500; round++) {
      int[] ranks = random.ints(random.nextInt(12), -1, 4).toArray();
      int[] runs = Channel.runs(ranks);
      IntStream expanded =
          IntStream.range(0, runs.length / 3)
              .flatMap(
                  run ->
                      IntStream.range(0, runs[3 * run + 2])
                          .map(i -> runs[3 * run] + i * runs[3 * run + 1]));
      assertThat(expanded.toArray()).isEqualTo(ranks);
    }
  }

  @Test
  void pollsShareARecordUntilTheyPause() {
    Ring ring = new Ring(memory, 0, 64, 10 * Ring.RECORD_BYTES);
    CallLog log = new CallLog(ring, 0);
    long polls = Format.head(Format.POLLS, 1, 1);
    for (long time = 0; time < 1000; time += 10) {
      log.addRepeated(polls, time, time + 5, 50);
      log.addRepeated(Format.head(Format.ENGINE, 2, 0), time, time + 5, 50);
    }
    assertThat(ring.count()).isEqualTo(2);
    assertThat(memory.getInt(ring.offsetOf(0) + Ring.SEQUENCE)).isEqualTo(100);
    assertThat(memory.getLong(ring.offsetOf(0) + Ring.VALUE)).isEqualTo(995);

    log.addRepeated(polls, 2000, 2005, 50);
    assertThat(ring.count()).isEqualTo(3);
  }

  @Test
  void endlessLabelsLeaveRoomForFunctions() {
    Definitions definitions = new Definitions(memory, 128, 1024, 1024);
    int first = definitions.label("step 0");
    IntStream.range(1, 100).forEach(step -> definitions.label("step " + step));

    assertThat(definitions.label("step 99")).isZero();
    assertThat(definitions.label("step 0")).isPositive().isEqualTo(first);
    assertThat(definitions.name("MPI_Send")).isPositive();
  }
}
