package io.gangway.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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

  @ParameterizedTest
  @CsvSource({"2026-01-31T09:30:00Z,20260131T093000Z", "2027-12-01T00:00:07.9Z,20271201T000007Z"})
  void aFileIsNamedAfterItsStart(Instant start, String stamp) {
    assertThat(TraceFile.stamp(ChronoUnit.NANOS.between(Instant.EPOCH, start))).isEqualTo(stamp);
  }

  @Test
  void ranksSampleTogetherOnceInEachPeriodAndAtEveryPartOfIt() {
    long period = 30_000_000;
    int[] tenths = new int[10];
    long now = -500 * period - 1;
    for (int slot = -500; slot < 500; slot++) {
      long wait = StackSampler.untilTurn(now, period);
      assertThat(wait / 2 + StackSampler.untilTurn(now + wait / 2, period)).isEqualTo(wait);
      now += wait;
      assertThat(Math.floorDiv(now, period)).isEqualTo(slot);
      tenths[(int) (10 * Math.floorMod(now, period) / period)]++;
    }
    assertThat(IntStream.of(tenths)).allMatch(count -> count > 60 && count < 140);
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
  void namesTheMethodThatAConstantPoolEntryCalls() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream pool = new DataOutputStream(bytes);
    // 1 and 2: a long. 3: a method of class 4 with name and type 5. 8: the same of class 9.
    pool.write(new byte[] {5, 0, 0, 0, 0, 0, 0, 0, 1, 10, 0, 4, 0, 5, 7, 0, 6, 12, 0, 7, 0, 7, 1});
    pool.writeUTF("demo/Solver");
    pool.write(1);
    pool.writeUTF("refine");
    pool.write(new byte[] {10, 0, 9, 0, 5, 7, 0, 10, 1});
    pool.writeUTF("java/lang/Math");
    Definitions definitions = new Definitions(memory, 128, 1024, 1024);
    Sites sites = new Sites(definitions);

    assertThat(sites.callee(bytes.toByteArray(), 3))
        .isEqualTo(definitions.site("demo.Solver.refine(Unknown Source)"));
    assertThat(sites.callee(bytes.toByteArray(), 8)).isNegative();
    assertThat(sites.frame("Ldemo/Solver$$Lambda$1.0x00007f;", "run", null, -1)).isNegative();
  }

  @Test
  void endlessLabelsLeaveRoomForFunctions() {
    Definitions definitions = new Definitions(memory, 128, 1024, 1024);
    int first = definitions.label("step 0");
    IntStream.range(1, 100).forEach(step -> definitions.label("step " + step));

    assertThat(definitions.label("step 99")).isZero();
    assertThat(definitions.label("step 0")).isPositive().isEqualTo(first);
    assertThat(definitions.site("demo.Solver.step(Solver.java:42)")).isPositive();
    assertThat(definitions.name("MPI_Send")).isPositive();
  }
}
