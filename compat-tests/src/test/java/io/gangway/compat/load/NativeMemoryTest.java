package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Request;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;

/** The memory of a process stays in proportion to what its program holds. */
@Tag("slow")
class NativeMemoryTest {
  private static final int MIB = 8;
  private static final int LONGS = (MIB << 20) / Long.BYTES;
  private static final int DROPS = 160;
  private static final int SENDS = 48;

  /** The heap is large enough that it alone calls for no collection. */
  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(
      ranks = 1,
      jvmArgs = {"-Xms256m", "-Xmx2g"},
      libraries = OneLibrary.class)
  private @interface LargeHeapTest {}

  private final long[] values = LongStream.range(0, LONGS).toArray();

  private static long residentMib() throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(text -> text.startsWith("VmRSS:"))
            .findFirst()
            .orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
  }

  private static void assertFreedWhenDropped(Runnable makeAndDrop) throws IOException {
    long before = residentMib();
    for (int made = 1; made <= DROPS; made++) {
      makeAndDrop.run();
      assertThat(residentMib() - before)
          .as("MiB of growth after dropping %d times %d MiB", made, MIB)
          .isLessThan(DROPS * MIB / 2);
    }
  }

  /** Writes to the memory, so that it becomes resident. */
  private Data filled(Data data) {
    Data.of(values).copyTo(data);
    return data;
  }

  @LargeHeapTest
  void droppedDataIsFreed() throws IOException {
    assertFreedWhenDropped(() -> filled(Data.allocate(Datatype.LONG, LONGS)));
  }

  @LargeHeapTest
  void droppedBuffersAreFreedAndAKeptOneIsNot() throws IOException {
    ByteBuffer kept = filled(Data.allocate(Datatype.LONG, LONGS)).buffer();
    assertFreedWhenDropped(
        () -> assertThat(filled(Data.allocate(Datatype.LONG, LONGS)).buffer().get(0)).isZero());
    assertThat(kept.getLong((LONGS - 1) * Long.BYTES)).isEqualTo(LONGS - 1);
  }

  @LargeHeapTest
  void droppedDirectBuffersAreFreed() throws IOException {
    assertFreedWhenDropped(() -> Buffers.longs(LONGS).put(values));
  }

  @LargeHeapTest
  void droppedMemoryOfTheLibraryIsFreed() throws IOException {
    assertFreedWhenDropped(() -> filled(Data.allocateFromLibrary(Datatype.LONG, LONGS)));
  }

  private void assertOneCopyServesAll(Communicator world, Function<long[], Data> wrap)
      throws IOException {
    long[] got = new long[LONGS];
    List<Request> sends = new ArrayList<>();
    long before = residentMib();
    for (int i = 0; i < SENDS; i++) {
      sends.add(world.sendAsync(wrap.apply(values), 0, 0));
    }
    long growth = residentMib() - before;
    for (Request send : sends) {
      Arrays.fill(got, -1);
      world.receive(Data.of(got), 0, 0);
      assertThat(Arrays.mismatch(got, values)).isEqualTo(-1);
      send.await();
    }
    assertThat(growth)
        .as("MiB of growth for %d open sends of one array of %d MiB", SENDS, MIB)
        .isLessThan(SENDS * MIB / 4);
  }

  @LargeHeapTest
  void manySendsOfOneDataShareItsCopy(Communicator world) throws IOException {
    Data data = Data.of(values);
    assertOneCopyServesAll(world, unused -> data);
  }

  @LargeHeapTest
  void manySendsOfOneArrayShareItsCopy(Communicator world) throws IOException {
    assertOneCopyServesAll(world, Data::of);
  }

  @LargeHeapTest
  void noSendGetsAStaleCopy(Communicator world) {
    int half = LONGS / 2;
    Data front = Data.of(values).slice(0, half);
    Data back = Data.of(values).slice(half, half);
    long[] got = new long[half];
    Request open = world.sendAsync(front, 0, 0);
    for (long value = 1; value <= 3; value++) {
      Arrays.fill(values, half, LONGS, value);
      Request sent = world.sendAsync(back, 0, 1);
      world.receive(Data.of(got), 0, 1);
      sent.await();
      assertThat(Arrays.stream(got).distinct()).containsExactly(value);
    }
    world.receive(Data.of(got), 0, 0);
    open.await();
    assertThat(Arrays.mismatch(got, 0, half, values, 0, half)).isEqualTo(-1);
  }
}
