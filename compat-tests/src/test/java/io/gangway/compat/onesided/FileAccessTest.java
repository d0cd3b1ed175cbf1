package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.onesided.Checks.range;
import static io.gangway.compat.onesided.Checks.writeInts;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.ParallelFile;
import io.gangway.Request;
import io.gangway.SeekOrigin;
import io.gangway.Status;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

class FileAccessTest {
  private static final int PART = 1000;

  /** One function in one form. Those with a pointer ignore the offset. */
  private interface Access {
    Status run(ParallelFile file, long offset, Data data);
  }

  private record Form(String name, Access write, Access read) {}

  private static Status split(ParallelFile file, Runnable begin) {
    begin.run();
    return file.endSplit();
  }

  /** Waits without calling MPI, so that only the engine can finish the request. */
  private static Status engine(Request request) {
    CompletableFuture<Status> plain = new CompletableFuture<>();
    request
        .toFuture()
        .whenComplete(
            (status, failure) -> {
              if (failure == null) {
                plain.complete(status);
              } else {
                plain.completeExceptionally(failure);
              }
            });
    return plain.orTimeout(30, TimeUnit.SECONDS).join();
  }

  private static final List<Form> PLACED =
      List.of(
          new Form("at", ParallelFile::writeAt, ParallelFile::readAt),
          new Form("at all", ParallelFile::writeAtAll, ParallelFile::readAtAll),
          new Form(
              "at, async",
              (f, at, d) -> engine(f.writeAtAsync(at, d)),
              (f, at, d) -> engine(f.readAtAsync(at, d))),
          new Form(
              "at all, async",
              (f, at, d) -> engine(f.writeAtAllAsync(at, d)),
              (f, at, d) -> engine(f.readAtAllAsync(at, d))),
          new Form(
              "at all, split",
              (f, at, d) -> split(f, () -> f.beginWriteAtAll(at, d)),
              (f, at, d) -> split(f, () -> f.beginReadAtAll(at, d))),
          new Form("pointer", (f, at, d) -> f.write(d), (f, at, d) -> f.read(d)),
          new Form("pointer all", (f, at, d) -> f.writeAll(d), (f, at, d) -> f.readAll(d)),
          new Form(
              "pointer, async",
              (f, at, d) -> f.writeAsync(d).await(),
              (f, at, d) -> f.readAsync(d).await()),
          new Form(
              "pointer all, async",
              (f, at, d) -> f.writeAllAsync(d).await(),
              (f, at, d) -> f.readAllAsync(d).await()),
          new Form(
              "pointer all, split",
              (f, at, d) -> split(f, () -> f.beginWriteAll(d)),
              (f, at, d) -> split(f, () -> f.beginReadAll(d))));

  private static final List<Form> ORDERED =
      List.of(
          new Form("ordered", (f, at, d) -> f.writeOrdered(d), (f, at, d) -> f.readOrdered(d)),
          new Form(
              "ordered, split",
              (f, at, d) -> split(f, () -> f.beginWriteOrdered(d)),
              (f, at, d) -> split(f, () -> f.beginReadOrdered(d))));

  private static final List<Form> SHARED =
      List.of(
          new Form("shared", (f, at, d) -> f.writeShared(d), (f, at, d) -> f.readShared(d)),
          new Form(
              "shared, async",
              (f, at, d) -> engine(f.writeSharedAsync(d)),
              (f, at, d) -> engine(f.readSharedAsync(d))));

  private static ParallelFile openInts(Communicator world, Path path) {
    ParallelFile file =
        ParallelFile.open(world, path, FileMode.READ, FileMode.WRITE, FileMode.CREATE);
    file.setView(0, Datatype.INT, Datatype.INT);
    return file;
  }

  /** Makes every rank's writes visible to all. */
  private static void settle(Communicator world, ParallelFile file) {
    file.sync();
    world.barrier();
  }

  @MpiTest(ranks = {1, 2, 3})
  void everyFormWritesAndReadsItsOwnPart(Communicator world, Path folder) throws IOException {
    ParallelFile file = openInts(world, folder.resolve("parts"));
    int mine = world.rank() * PART;
    int other = (world.rank() + 1) % world.size() * PART;
    int base = 0;
    for (Form form : PLACED) {
      base += 10_000;
      int moves = form.name.startsWith("pointer") ? PART : 0;
      file.seek(mine);
      Status written = form.write.run(file, mine, Data.of(range(base + mine, PART)));
      assertThat(written.count()).as(form.name).isEqualTo(PART);
      assertThat(file.position()).as(form.name).isEqualTo(mine + moves);
      settle(world, file);
      assertThat(intsIn(file.path())).as(form.name).isEqualTo(range(base, world.size() * PART));

      IntBuffer read = Buffers.ints(PART);
      file.seek(other);
      assertThat(form.read.run(file, other, Data.of(read)).count()).as(form.name).isEqualTo(PART);
      assertThat(intsIn(read)).as(form.name).isEqualTo(range(base + other, PART));
      assertThat(file.position()).as(form.name).isEqualTo(other + moves);
      world.barrier();
    }
    file.close();
  }

  @MpiTest(ranks = {1, 2, 3})
  void aShortReadChangesOnlyWhatWasRead(Communicator world, Path folder) throws IOException {
    ParallelFile file = openInts(world, writeInts(world, folder.resolve("short"), range(0, 5)));
    for (Form form : PLACED) {
      // The ranks' reads overlap, which makes libraries exchange data; the last rank finds nothing.
      int start = world.rank() == 2 ? 7 : 2 + world.rank();
      int left = Math.max(0, 5 - start);
      int[] expected = IntStream.range(0, 6).map(i -> i < left ? start + i : -1).toArray();
      int[] array = filled(6, -1);
      IntBuffer direct = Buffers.ints(6).put(0, array);
      for (Data data : List.of(Data.of(array), Data.of(direct))) {
        file.seek(start);
        assertThat(form.read.run(file, start, data).count()).as(form.name).isEqualTo(left);
        int moved = form.name.startsWith("pointer") ? left : 0;
        assertThat(file.position()).as(form.name).isEqualTo(start + moved);
      }
      assertThat(array).as(form.name).isEqualTo(expected);
      assertThat(intsIn(direct)).as(form.name).isEqualTo(expected);
    }
    file.close();
  }

  @MpiTest(ranks = {1, 2, 3})
  void orderedAccessFollowsTheRanks(Communicator world, Path folder, MpiLauncher library)
      throws IOException {
    int rank = world.rank();
    int first = rank * (rank + 1) / 2;
    int total = world.size() * (world.size() + 1) / 2;
    for (Form form : ORDERED) {
      ParallelFile file = openInts(world, folder.resolve(form.name));
      assertThat(form.write.run(file, 0, Data.of(range(first, rank + 1))).count())
          .isEqualTo(rank + 1);
      settle(world, file);
      assertThat(intsIn(file.path())).as(form.name).isEqualTo(range(0, total));
      assertThat(file.positionShared()).as(form.name).isEqualTo(total);
      world.barrier();

      // One item on, the last rank's read is short. Open MPI miscounts that: LibraryFaultsTest.
      int skipped = library.family() == MpiLauncher.Family.OPEN_MPI && world.size() > 2 ? 0 : 1;
      file.seekShared(skipped);
      int[] read = filled(rank + 1, -1);
      int found = rank == world.size() - 1 ? rank + 1 - skipped : rank + 1;
      assertThat(form.read.run(file, 0, Data.of(read)).count()).as(form.name).isEqualTo(found);
      assertThat(read)
          .as(form.name)
          .isEqualTo(
              IntStream.of(range(first + skipped, rank + 1))
                  .map(i -> i < total ? i : -1)
                  .toArray());
      file.close();
    }
  }

  @MpiTest(ranks = {1, 2, 3})
  void theSharedPointerGivesEachPlaceOnce(Communicator world, Path folder) throws IOException {
    int size = world.size();
    for (Form form : SHARED) {
      ParallelFile file = openInts(world, folder.resolve(form.name));
      assertThat(form.write.run(file, 0, Data.of(new int[] {world.rank()})).count()).isEqualTo(1);
      settle(world, file);
      assertThat(intsIn(file.path())).as(form.name).containsExactlyInAnyOrder(range(0, size));

      file.seekShared(-size, SeekOrigin.CURRENT);
      int[] read = new int[1];
      assertThat(form.read.run(file, 0, Data.of(read)).count()).as(form.name).isEqualTo(1);
      int[] all = new int[size];
      world.allGather(Data.of(read), Data.of(all));
      assertThat(all).as(form.name).containsExactlyInAnyOrder(range(0, size));

      int[] nothing = {-1};
      assertThat(form.read.run(file, 0, Data.of(nothing)).count()).as(form.name).isZero();
      assertThat(nothing).containsExactly(-1);
      world.barrier();
      file.seekShared(-1, SeekOrigin.END);
      assertThat(file.positionShared()).as(form.name).isEqualTo(size - 1);
      file.close();
    }
  }

  @MpiTest
  void aRankMayHaveNothingToWrite(Communicator world, Path folder) throws IOException {
    ParallelFile file = openInts(world, folder.resolve("lopsided"));
    int value = 0;
    for (Form form : PLACED) {
      file.seek(0);
      value++;
      Data data = world.rank() == 0 ? Data.empty() : Data.of(new int[] {value});
      assertThat(form.write.run(file, 0, data).byteSize()).as(form.name).isEqualTo(data.byteSize());
      settle(world, file);
    }
    file.close();
    assertThat(intsIn(file.path())).containsExactly(PLACED.size());
  }

  @MpiTest
  void closingWaitsForRequestsThatWereDropped(Communicator world, Path folder) throws IOException {
    ParallelFile file = openInts(world, folder.resolve("dropped"));
    int count = 200_000;
    int mine = world.rank() * count;
    file.writeAtAsync(mine, Data.of(Buffers.ints(count).put(0, range(mine, count))));
    System.gc();
    file.close();
    world.barrier();
    assertThat(intsIn(file.path())).isEqualTo(range(0, 2 * count));
  }

  @MpiTest
  void stridedDataAndOffsetsPastTwoGibibytes(Communicator world, Path folder) {
    ParallelFile file = openInts(world, folder.resolve("sparse"));
    long offset = (1L << 31) + 3 * world.rank();
    IntBuffer source = Buffers.ints(6).put(0, range(0, 6));
    file.writeAt(offset, Data.of(source).strided(1, 3, 1, 2));
    settle(world, file);
    int[] back = new int[6];
    file.readAt(offset, Data.of(back).strided(0, 3, 1, 2));
    assertThat(back).containsExactly(1, 0, 3, 0, 5, 0);
    assertThat(file.size()).isEqualTo(((1L << 31) + 6) * Integer.BYTES);
    file.close();
  }
}
