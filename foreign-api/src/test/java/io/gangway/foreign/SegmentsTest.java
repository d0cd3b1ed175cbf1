package io.gangway.foreign;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Segments as data, and data as segments. */
class SegmentsTest {
  private static final long GIB = 1L << 30;

  @MpiTest
  void messagesAndCollectivesUseSegments(Communicator world) {
    int other = 1 - world.rank();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment own = arena.allocateFrom(JAVA_INT, 1, 2, 3, 10 * world.rank());
      MemorySegment got = arena.allocate(JAVA_INT, 4);
      Data out = Segments.data(own, Datatype.INT);
      Data in = Segments.data(got, Datatype.INT);
      world.sendReceive(out, other, 0, in, other, 0);
      assertThat(got.toArray(JAVA_INT)).containsExactly(1, 2, 3, 10 * other);
      world.allReduce(out, in, Op.SUM);
      assertThat(got.toArray(JAVA_INT)).containsExactly(2, 4, 6, 10);
      world.sendReceive(out.strided(1, 2, 1, 2), other, 0, in.strided(0, 2, 1, 2), other, 0);
      assertThat(got.toArray(JAVA_INT)).containsExactly(2, 4, 10 * other, 10);
      world.allReduce(out.strided(0, 2, 1, 2), in.strided(1, 2, 1, 2), Op.MAX);
      assertThat(got.toArray(JAVA_INT)).containsExactly(2, 1, 10 * other, 3);
      world.sendReceive(out, other, 0, other, 0);
      assertThat(own.toArray(JAVA_INT)).containsExactly(1, 2, 3, 10 * other);
    }
  }

  @MpiTest
  void libraryWritesIntoTheSegmentItself(Communicator world) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cell = arena.allocate(JAVA_INT);
      Data data = Segments.data(cell, Datatype.INT);
      assertThat(Segments.of(data).address()).isEqualTo(cell.address());
      Window.create(world, data, WindowBounds.EXCHANGED)
          .use(
              window -> {
                window.fence();
                window.put(Data.of(new int[] {7}), 1 - world.rank(), 0);
                window.fence();
                assertThat(cell.get(JAVA_INT, 0)).isEqualTo(7);
              });
    }
  }

  /** The files are sparse, and a type that skips nearly everything keeps them so. */
  @MpiTest
  void reachesBeyondTwoGibibytes(Communicator world, Path folder) throws IOException {
    int other = 1 - world.rank();
    try (Arena arena = Arena.ofConfined();
        Datatype ends = Datatype.LONG.hvector(2, 1, 3 * GIB - Long.BYTES)) {
      MemorySegment large = mapped(folder.resolve("rank" + world.rank()), 3 * GIB, arena);
      large.set(JAVA_LONG, 0, 1 + world.rank());
      large.set(JAVA_LONG, 3 * GIB - Long.BYTES, 11 + world.rank());
      Data bytes = Segments.data(large, Datatype.BYTE);
      assertThat(bytes.count()).isEqualTo(3 * GIB);
      long[] got = new long[2];
      world.sendReceive(bytes.as(ends), other, 0, Data.of(got), other, 0);
      assertThat(got).containsExactly(1 + other, 11 + other);
      assertThat(Segments.of(bytes).byteSize()).isEqualTo(3 * GIB);
      MemorySegment last = Segments.of(bytes.slice(3 * GIB - Long.BYTES, Long.BYTES));
      assertThat(last.get(JAVA_LONG, 0)).isEqualTo(11 + world.rank());
    }
  }

  @Tag("slow")
  @MpiTest
  void sendsMoreThanTwoGibibytes(Communicator world, Path folder) throws IOException {
    long size = 2 * GIB + 8;
    try (Arena arena = Arena.ofConfined()) {
      if (world.rank() == 0) {
        MemorySegment large = mapped(folder.resolve("sparse"), size, arena);
        large.set(JAVA_LONG, size - 8, 42);
        world.send(Segments.data(large, Datatype.BYTE), 1, 0);
      } else {
        MemorySegment large = arena.allocate(size);
        assertThat(world.receive(Segments.data(large, Datatype.BYTE), 0, 0).byteSize())
            .isEqualTo(size);
        assertThat(large.get(JAVA_LONG, size - 8)).isEqualTo(42);
      }
    }
  }

  private static MemorySegment mapped(Path path, long size, Arena arena) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
    }
  }

  @MpiTest
  void heapSegmentsTravelLikeArrays(Communicator world) {
    long[] array = {1, 2, 3};
    MemorySegment whole = MemorySegment.ofArray(array);
    long[] got = new long[2];
    Segments.data(whole.asSlice(8).asReadOnly(), Datatype.LONG).copyTo(Data.of(got));
    assertThat(got).containsExactly(2, 3);
    Data.of(new long[] {9}).copyTo(Segments.data(whole.asSlice(8, 8), Datatype.LONG));
    Data.of(new int[] {5}).copyTo(Segments.data(whole.asSlice(16, 4), Datatype.INT));
    assertThat(array).containsExactly(1, 9, 5);
    world.allReduce(Segments.data(whole, Datatype.LONG), Op.SUM);
    assertThat(array).containsExactly(2, 18, 10);
  }

  @MpiTest
  void readOnlySegmentCannotReceive(Communicator world) {
    Data data = Segments.data(Arena.ofAuto().allocate(8).asReadOnly(), Datatype.INT);
    assertThatThrownBy(() -> world.receive(data, 0, 0)).hasMessageContaining("read-only");
    assertThat(Segments.of(data).isReadOnly()).isTrue();
  }

  @MpiTest
  void segmentOfDataSharesItsMemoryAndKeepsItAlive(Communicator world) {
    MemorySegment allocated = Segments.of(Data.allocate(Datatype.DOUBLE, 1 << 20).slice(5, 2));
    MemorySegment buffered = Segments.of(Data.of(Buffers.doubles(1 << 20).put(6, 1.5)).slice(5, 2));
    System.gc();
    Segments.data(buffered, Datatype.DOUBLE).copyTo(Segments.data(allocated, Datatype.DOUBLE));
    assertThat(allocated.toArray(JAVA_DOUBLE)).containsExactly(0, 1.5);
    assertThatThrownBy(() -> Segments.of(Data.allocateFromLibrary(Datatype.INT, 4)))
        .hasMessageContaining("could outlive the library's memory");
  }

  @Test
  void segmentOfArrayIsAView() {
    byte[] array = new byte[4];
    Segments.of(Data.of(array).slice(1, 2)).fill((byte) 7);
    assertThat(array).containsExactly(0, 7, 7, 0);
    assertThat(Segments.of(Data.empty()).toArray(JAVA_BYTE)).isEmpty();
  }

  @Test
  void refusesWhatIsNoRunOfItems() {
    assertThatThrownBy(() -> Segments.data(Arena.ofAuto().allocate(12), Datatype.LONG))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("12 bytes are not a whole number");
    assertThatThrownBy(() -> Segments.of(Data.of(new int[8]).strided(0, 2, 1, 4)))
        .hasMessageContaining("strides");
    assertThatThrownBy(() -> Segments.of(Data.of(new int[2][2]))).hasMessageContaining("one array");
    assertThatThrownBy(() -> Segments.of(Data.of(new boolean[2]))).hasMessageContaining("boolean");
  }
}
