package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.onesided.Checks.range;
import static io.gangway.compat.onesided.Checks.writeInts;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.FileView;
import io.gangway.Op;
import io.gangway.ParallelFile;
import io.gangway.SeekOrigin;
import io.gangway.Status;
import io.gangway.Window;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Derived datatypes as the targets of windows and the views of files. */
class DerivedLayoutsTest {
  @MpiTest(ranks = {1, 2, 3})
  void aTargetTypeSpreadsAnAccess(Communicator world) {
    Window window = filled(world, filled(8, 1));
    int next = (world.rank() + 1) % world.size();
    int[] column = new int[3];
    int[] before = filled(7, -1);
    Data three = Data.of(range(10, 3));
    try (Datatype everyThird = Datatype.INT.vector(3, 1, 3)) {
      window.lock(next);
      window.put(three, next, 1, everyThird, 1);
      window.flush(next);
      window.accumulate(three, next, 1, everyThird, 1, Op.SUM);
      window.getAccumulate(
          three, Data.of(before).as(everyThird, 1), next, 1, everyThird, 1, Op.SUM);
      window.flush(next);
      window.getAsync(Data.of(column), next, 1, everyThird, 1).await();
      assertRefused(
          ErrorClass.RMA_RANGE, "bytes 8 to 35", () -> window.put(three, next, 2, everyThird, 1));
      window.unlock(next);
    }
    window.fence();

    assertThat(before).containsExactly(20, -1, -1, 22, -1, -1, 24);
    assertThat(column).containsExactly(30, 33, 36);
    assertThat(intsIn(window)).containsExactly(1, 30, 1, 1, 33, 1, 1, 36);
    window.free();
  }

  @MpiTest
  void unsuitableTargetTypesAndOperationsAreRefused(Communicator world) {
    Window window = filled(world, new int[4]);
    Data two = Data.of(new int[2]);
    Datatype[] members = {Datatype.INT, Datatype.FLOAT};
    Datatype closed = Datatype.INT.contiguous(2);
    closed.close();
    window.fence();
    try (Datatype backwards = Datatype.INT.vector(2, 1, -1);
        Datatype mixed = Datatype.struct(new int[] {1, 1}, new long[] {0, 4}, members)) {
      assertRefused(ErrorClass.RMA_RANGE, "bytes -4", () -> window.put(two, 0, 0, backwards, 1));
      assertRefused(ErrorClass.TYPE, "mixes", () -> window.accumulate(two, 0, 0, mixed, 1, Op.SUM));
      assertRefused(ErrorClass.TYPE, "closed", () -> window.put(two, 0, 0, closed, 1));
      assertRefused(
          ErrorClass.OP,
          "cannot be used",
          () -> window.accumulate(two, 0, 0, Op.ofInts(Math::max)));
    }
    window.free();
  }

  @MpiTest(ranks = {1, 2, 3})
  void viewsInterleaveTheRanks(Communicator world, Path folder) throws IOException {
    int size = world.size();
    int rank = world.rank();
    Path path = folder.resolve("cyclic");
    ParallelFile file =
        ParallelFile.open(world, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE);
    // Each rank has two of every 2 * size ints. The view outlives its closed type.
    try (Datatype pair = Datatype.INT.contiguous(2);
        Datatype pattern = pair.resized(0, 8L * size)) {
      file.setView(8L * rank, Datatype.INT, pattern);
      assertThat(file.view()).isEqualTo(new FileView(8L * rank, Datatype.INT, pattern));
      assertThat(file.extentOf(pattern)).isEqualTo(8L * size);
    }
    int[] mine = IntStream.range(0, 6).map(i -> i / 2 * 2 * size + 2 * rank + i % 2).toArray();
    file.writeAll(Data.of(mine));
    file.sync();
    world.barrier();
    assertThat(intsIn(path)).isEqualTo(range(0, 6 * size));
    assertThat(file.byteOffset(3)).isEqualTo(4L * mine[3]);
    file.seek(-1, SeekOrigin.END);
    assertThat(file.position()).isEqualTo(5);
    file.seek(-2, SeekOrigin.CURRENT);
    assertThat(file.position()).isEqualTo(3);

    List<Function<Data, Status>> reads =
        List.of(
            data -> file.readAt(3, data),
            data -> file.readAtAll(3, data),
            data -> file.readAtAsync(3, data).await(),
            data -> file.readAtAllAsync(3, data).await(),
            data -> {
              file.beginReadAtAll(3, data);
              return file.endSplit();
            });
    for (Function<Data, Status> read : reads) {
      IntBuffer tail = Buffers.ints(5).put(0, filled(5, -1));
      assertThat(read.apply(Data.of(tail)).count()).isEqualTo(3);
      assertThat(intsIn(tail)).containsExactly(mine[3], mine[4], mine[5], -1, -1);
    }
    file.close();
  }

  @MpiTest
  void aShortReadFillsPartOfAnItemWithGaps(Communicator world, Path folder) throws IOException {
    Path path = writeInts(world, folder.resolve("two"), range(5, 2));
    IntBuffer cells = Buffers.ints(5).put(0, filled(5, -1));
    try (Datatype alternate = Datatype.INT.vector(3, 1, 2)) {
      ParallelFile.open(world, path, FileMode.READ)
          .use(
              file ->
                  assertThat(file.read(Data.of(cells).as(alternate, 1)).byteSize()).isEqualTo(8));
    }
    assertThat(intsIn(cells)).containsExactly(5, -1, 6, -1, -1);
  }

  @MpiTest
  void aViewMustAscend(Communicator world, Path folder) {
    ParallelFile file =
        ParallelFile.open(world, folder.resolve("view"), FileMode.WRITE, FileMode.CREATE);
    try (Datatype swapped = Datatype.INT.indexedBlock(1, new int[] {2, 0});
        Datatype nested = swapped.contiguous(2);
        Datatype column = Datatype.INT.vector(2, 1, 2);
        Datatype transposed = column.hvector(2, 1, 4);
        Datatype sorted = column.hvector(2, 1, 12)) {
      for (Datatype pattern : List.of(swapped, nested, transposed)) {
        assertRefused(ErrorClass.TYPE, "ascend", () -> file.setView(0, Datatype.INT, pattern));
      }
      file.setView(0, Datatype.INT, sorted);
      assertThat(file.byteOffset(3)).isEqualTo(20);
    }
    file.close();
  }

  @MpiTest
  void aRankMayHaveAnEmptyView(Communicator world, Path folder) throws IOException {
    Path path = folder.resolve("half");
    ParallelFile file = ParallelFile.open(world, path, FileMode.WRITE, FileMode.CREATE);
    try (Datatype pattern = Datatype.INT.contiguous(2 * world.rank())) {
      file.setView(0, Datatype.INT, pattern);
    }
    if (world.rank() == 0) {
      assertRefused(ErrorClass.COUNT, "view is empty", () -> file.write(Data.of(new int[1])));
    }
    file.writeAll(Data.of(range(3, 2 * world.rank())));
    file.close();
    world.barrier();
    assertThat(intsIn(path)).containsExactly(3, 4);
  }
}
