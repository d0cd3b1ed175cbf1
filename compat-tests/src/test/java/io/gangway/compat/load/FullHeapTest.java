package io.gangway.compat.load;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.Op;
import io.gangway.ParallelFile;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rank 0's heap is full for a moment, or for good. */
@Tag("slow")
class FullHeapTest {
  private static final String SMALL_HEAP = "-Xmx32m";
  private static final int MESSAGES = 100;
  private static final int LAST_TAG = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  // Places in a mapped file, which a rank can read and write without allocating.
  private static final int FULL = 0;
  private static final int SENT = 1;

  /** What a finished request would otherwise turn into garbage, and so into room on the heap. */
  private final List<Data> kept = new ArrayList<>();

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(jvmArgs = SMALL_HEAP, libraries = OneLibrary.class)
  private @interface SmallHeapTest {}

  private static ByteBuffer flags(Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("flags"), CREATE, READ, WRITE)) {
      return file.map(FileChannel.MapMode.READ_WRITE, 0, 2);
    }
  }

  private static void await(ByteBuffer flags, int flag) throws InterruptedException {
    do {
      Thread.sleep(1);
    } while (flags.get(flag) == 0);
  }

  /** Rank 0 keeps its heap full while rank 1 sends, runs its own part, and lets the engine poll. */
  private static void whileFull(Communicator world, Path folder, Runnable part) throws Exception {
    ByteBuffer flags = flags(folder);
    // The first use of these calls allocates.
    await(Buffers.bytes(1).put(0, (byte) 1), 0);
    Heap.empty();
    world.barrier();
    if (world.rank() == 1) {
      await(flags, FULL);
      part.run();
      flags.put(SENT, (byte) 1);
      return;
    }
    try {
      Heap.fill();
      flags.put(FULL, (byte) 1);
      await(flags, SENT);
      part.run();
      Thread.sleep(300);
    } finally {
      Heap.empty();
    }
  }

  /** Each message has its own tag, and one more than that as its value. */
  private static List<Request> sendNumbers(Communicator world) {
    return IntStream.range(0, MESSAGES)
        .mapToObj(tag -> world.sendAsync(Data.of(new int[] {tag + 1}), 0, tag))
        .toList();
  }

  private Request[] receiveNumbers(Communicator world, Data numbers) {
    Request[] requests = new Request[MESSAGES];
    for (int tag = 0; tag < MESSAGES; tag++) {
      Data slice = numbers.slice(tag, 1);
      kept.add(slice);
      requests[tag] = world.receiveAsync(slice, 1, tag);
    }
    return requests;
  }

  private static void assertNumbers(int[] numbers) {
    assertThat(numbers).isEqualTo(IntStream.rangeClosed(1, MESSAGES).toArray());
  }

  private static void assertTags(Request[] requests) {
    assertThat(Request.awaitAll(PATIENCE, requests)).as("all have finished").isTrue();
    for (int tag = 0; tag < requests.length; tag++) {
      assertThat(requests[tag].await().tag()).isEqualTo(tag);
    }
  }

  /** A new future completes although the rank makes no call. */
  private static void assertEngineLives(Communicator world) throws Exception {
    int other = 1 - world.rank();
    CompletableFuture<Status> future = world.receiveAsync(Data.empty(), other, LAST_TAG).toFuture();
    world.barrier();
    world.send(Data.empty(), other, LAST_TAG);
    assertThat(CompletableFuture.allOf(future)).as("a later future").succeedsWithin(PATIENCE);
  }

  @SmallHeapTest
  void receivesKeepTheirMessages(Communicator world, Path folder) throws Exception {
    if (world.rank() == 1) {
      whileFull(world, folder, () -> List.of(1, 2).forEach(unused -> sendNumbers(world)));
    } else {
      int[] array = new int[MESSAGES];
      IntBuffer buffer = Buffers.ints(MESSAGES);
      Request[] intoArray = receiveNumbers(world, Data.of(array));
      Request[] intoBuffer = receiveNumbers(world, Data.of(buffer));
      whileFull(world, folder, () -> {});
      assertTags(intoArray);
      assertTags(intoBuffer);
      assertNumbers(array);
      assertNumbers(IntStream.range(0, MESSAGES).map(buffer::get).toArray());
    }
    assertEngineLives(world);
  }

  /** The property gets it a job of its own, in which no request has yet finished. */
  @MpiTest(
      jvmArgs = {SMALL_HEAP, "-Dunused=true"},
      libraries = OneLibrary.class)
  void sendsBatchesAndCollectivesComplete(Communicator world, Path folder) throws Exception {
    int[] got = new int[3];
    int[] sum = {world.rank() + 1};
    List<Request> open = new ArrayList<>();
    if (world.rank() == 1) {
      try (Communicator side = world.duplicate()) {
        whileFull(
            world,
            folder,
            () -> {
              IntStream.range(0, 3)
                  .forEach(tag -> world.send(Data.of(new int[] {tag + 1}), 0, tag));
              open.add(world.receiveAsync(Data.of(got), 0, 0));
              open.add(side.allReduceAsync(Data.of(sum), Op.SUM));
            });
        Request.awaitAll(open);
      }
    } else {
      try (Communicator side = world.duplicate();
          PersistentRequest single = world.receiveInit(Data.of(got).slice(0, 1), 1, 0);
          PersistentRequest second = world.receiveInit(Data.of(got).slice(1, 1), 1, 1);
          PersistentRequest third = world.receiveInit(Data.of(got).slice(2, 1), 1, 2);
          RequestBatch batch = RequestBatch.of(second, third)) {
        open.add(single.start());
        open.add(batch.start());
        open.add(world.sendAsync(Data.of(new int[] {1, 2, 3}), 1, 0, SendMode.SYNCHRONOUS));
        open.add(side.allReduceAsync(Data.of(sum), Op.SUM));
        whileFull(world, folder, () -> {});
        assertThat(Request.awaitAll(PATIENCE, open.toArray(Request[]::new))).isTrue();
        assertThat(batch.status(1).tag()).isEqualTo(2);
      }
    }
    assertThat(got).containsExactly(1, 2, 3);
    assertThat(sum).containsExactly(3);
    assertEngineLives(world);
  }

  @SmallHeapTest
  void aCollectiveThatRunsOutOfMemoryLosesNoData(Communicator world, Path folder) throws Exception {
    int[] first = {world.rank() == 1 ? 1 : 0};
    Data data = Data.of(first);
    // The first use of this call allocates.
    world.broadcastAsync(Data.of(new int[1]), 1).await();
    whileFull(world, folder, () -> tryToBroadcast(world, data));

    List<Integer> arrived = new ArrayList<>();
    int[] next = {world.rank() == 1 ? 2 : 0};
    do {
      world.broadcastAsync(Data.of(next), 1).await();
      arrived.add(next[0]);
    } while (next[0] != 2);
    world.barrier();
    arrived.add(first[0]);
    assertThat(arrived).contains(1, 2);
  }

  private static void tryToBroadcast(Communicator world, Data data) {
    try {
      world.broadcastAsync(data, 1);
    } catch (OutOfMemoryError expected) {
      // The broadcast has either not begun, or goes on.
    }
  }

  @SmallHeapTest
  void anAccessThatRunsOutOfMemoryHasNotBegun(Communicator world, Path folder) throws Exception {
    Window window = Window.allocate(world, Datatype.INT, 1, WindowBounds.SAME);
    Data one = Data.of(new int[] {1});
    int rank = world.rank();
    List<Runnable> forms =
        List.of(
            () -> window.accumulateAsync(one, rank, 0, Op.SUM),
            () -> window.accumulate(one, rank, 0, Op.SUM));
    window.lockAll();
    window.put(Data.of(new int[1]), rank, 0);
    window.flush(rank);
    // The first use of these calls allocates, and leaves blocks in the pool for the later ones.
    IntStream.range(0, 8).forEach(unused -> forms.get(0).run());
    forms.get(1).run();
    window.flush(rank);
    int[] begun = {9};
    whileFull(
        world,
        folder,
        () -> begun[0] += runWhilePossible(forms.get(1)) + runWhilePossible(forms.get(0)));

    int[] sum = new int[1];
    window.flush(rank);
    window.get(Data.of(sum), rank, 0);
    window.unlockAll();
    window.free();
    assertThat(sum).isEqualTo(begun);
  }

  /** Returns how often the call succeeded, of a few tries. */
  private static int runWhilePossible(Runnable call) {
    int count = 0;
    try {
      for (; count < 4; count++) {
        call.run();
      }
    } catch (OutOfMemoryError expected) {
    }
    return count;
  }

  @MpiTest(jvmArgs = SMALL_HEAP, libraries = OnePerFamily.class)
  void aCollectiveWriteEndsAndLetsItsFileClose(Communicator world, Path folder) throws Exception {
    Path path = folder.resolve("numbers");
    ParallelFile file = ParallelFile.open(world, path, FileMode.CREATE, FileMode.WRITE);
    Data own = Data.of(new byte[] {(byte) (world.rank() + 1)});
    // The first use of this call allocates.
    file.writeAtAllAsync(2 + world.rank(), own).await();
    Request write;
    if (world.rank() == 1) {
      List<Request> open = new ArrayList<>();
      whileFull(world, folder, () -> open.add(file.writeAtAllAsync(1, own)));
      write = open.get(0);
    } else {
      write = file.writeAtAllAsync(0, own);
      whileFull(world, folder, () -> {});
    }
    assertThat(write.toFuture().handle((status, failure) -> failure))
        .succeedsWithin(PATIENCE)
        .satisfiesAnyOf(
            failure -> assertThat(failure).isNull(),
            failure ->
                assertThat((Throwable) failure).hasRootCauseInstanceOf(OutOfMemoryError.class));
    file.close();
    assertThat(path).hasBinaryContent(new byte[] {1, 2, 1, 2});
  }

  @SmallHeapTest
  void futuresComplete(Communicator world, Path folder) throws Exception {
    if (world.rank() == 1) {
      whileFull(world, folder, () -> sendNumbers(world));
    } else {
      int[] numbers = new int[MESSAGES];
      Request[] requests = receiveNumbers(world, Data.of(numbers));
      CompletableFuture<?>[] futures =
          Arrays.stream(requests).map(Request::toFuture).toArray(CompletableFuture<?>[]::new);
      whileFull(world, folder, () -> {});
      assertThat(CompletableFuture.allOf(futures)).succeedsWithin(PATIENCE);
      assertNumbers(numbers);
      assertTags(requests);
    }
    assertEngineLives(world);
  }

  @SmallHeapTest
  void anObjectArrivesOrItsFutureNamesTheLackOfMemory(Communicator world, Path folder)
      throws Exception {
    if (world.rank() == 1) {
      whileFull(world, folder, () -> world.sendObjectAsync("whole", 0, 0));
    } else {
      CompletableFuture<String> future = world.receiveObjectAsync(String.class, 1, 0);
      whileFull(world, folder, () -> {});
      assertThat(future.handle((value, failure) -> failure == null ? value : failure))
          .succeedsWithin(PATIENCE)
          .satisfiesAnyOf(
              value -> assertThat(value).isEqualTo("whole"),
              failure -> assertThat(failure).isInstanceOf(OutOfMemoryError.class),
              failure ->
                  assertThat((Throwable) failure).hasRootCauseInstanceOf(OutOfMemoryError.class));
    }
    assertEngineLives(world);
  }

  @MpiTest(jvmArgs = SMALL_HEAP, libraries = OneLibrary.class, verify = true)
  void verifyingLosesNoMessageAndHoldsNobodyUp(Communicator world, Path folder) throws Exception {
    anObjectArrivesOrItsFutureNamesTheLackOfMemory(world, folder);
  }

  @SmallHeapTest
  void aWaitThatRunsOutOfMemoryCanBeRepeated(Communicator world, Path folder) throws Exception {
    // This wait loads what the next needs: the JVM never retries a class that failed to start.
    if (world.rank() == 1) {
      Thread.sleep(50);
      world.send(Data.of(new int[1]), 0, LAST_TAG);
      whileFull(world, folder, () -> sendNumbers(world));
    } else {
      tryToAwait(new Request[] {world.receiveAsync(Data.of(new int[1]), 1, LAST_TAG)});
      int[] numbers = new int[MESSAGES];
      Request[] requests = receiveNumbers(world, Data.of(numbers));
      whileFull(world, folder, () -> tryToAwait(requests));
      assertTags(requests);
      assertNumbers(numbers);
    }
    assertEngineLives(world);
  }

  private static void tryToAwait(Request[] requests) {
    try {
      Request.awaitAll(requests);
    } catch (OutOfMemoryError expected) {
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "init"})
  void theErrorThatEndsTheJobIsPrintedWithItsStack(String style) {
    JobResult result =
        OneLibrary.launcher()
            .job()
            .jvmArgs(SMALL_HEAP)
            .timeLimit(Duration.ofSeconds(30))
            .java(2, LeakingJob.class, style)
            .run();
    assertThat(result.stderr()).contains("java.lang.OutOfMemoryError", "LeakingJob.leak");
    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
  }
}
