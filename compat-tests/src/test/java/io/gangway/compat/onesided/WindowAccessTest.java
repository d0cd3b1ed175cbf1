package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.onesided.Checks.range;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.Window;
import io.gangway.WindowAssertion;
import io.gangway.WindowBounds;
import io.gangway.compat.support.Intel;
import io.gangway.compat.support.OnePerInstallation;
import io.gangway.compat.support.Signals;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class WindowAccessTest {
  private static int next(Communicator world) {
    return (world.rank() + 1) % world.size();
  }

  private static int previous(Communicator world) {
    return (world.rank() + world.size() - 1) % world.size();
  }

  @AlsoOnUcx
  @MpiTest(ranks = {1, 2, 3})
  void putsAndGetsBetweenFences(Communicator world, MpiLauncher library) {
    IntBuffer cells = Buffers.ints(4).put(0, filled(4, -1));
    Window window = Gaps.create(library, world, Data.of(cells), WindowBounds.EXCHANGED);
    int[] fetched = filled(4, 7);
    window.fence(WindowAssertion.NO_PRECEDE);
    window.put(Data.of(range(10 * world.rank(), 2)), next(world), 1);
    window.fence(WindowAssertion.NO_STORE, WindowAssertion.NO_PUT);
    window.get(Data.of(fetched).slice(1, 2), next(world), 1);
    window.fence(WindowAssertion.NO_SUCCEED);
    window.free();

    int sent = 10 * previous(world);
    assertThat(intsIn(cells)).containsExactly(-1, sent, sent + 1, -1);
    assertThat(fetched).containsExactly(7, 10 * world.rank(), 10 * world.rank() + 1, 7);
  }

  @AlsoOnUcx
  @MpiTest(ranks = {1, 2, 3})
  void stridedOriginsMoveOnlyTheirOwnItems(Communicator world) {
    Window window = filled(world, filled(6, -1));
    IntBuffer direct = Buffers.ints(6).put(0, range(0, 6));
    IntBuffer directBack = Buffers.ints(6);
    int[] heapBack = new int[6];
    window.lockAll();
    window.put(Data.of(direct).strided(1, 3, 1, 2), next(world), 0);
    window.put(Data.of(range(10, 6)).strided(0, 3, 1, 2), next(world), 3);
    window.flush(next(world));
    window.get(Data.of(directBack).strided(0, 3, 1, 2), next(world), 3);
    window.get(Data.of(heapBack).strided(1, 3, 1, 2), next(world), 0);
    window.unlockAll();
    window.free();

    assertThat(intsIn(directBack)).containsExactly(10, 0, 12, 0, 14, 0);
    assertThat(heapBack).containsExactly(0, 1, 0, 3, 0, 5);
  }

  @AlsoOnUcx
  @MpiTest(ranks = {1, 2, 3})
  void everyWayToCompleteDeliversStagedResults(Communicator world) {
    Window window = filled(world, range(100 * world.rank(), 8));
    int peer = next(world);
    List<Runnable> completions =
        List.of(
            () -> window.flush(peer),
            () -> window.flushLocal(peer),
            window::flushAll,
            window::flushLocalAll,
            () -> window.unlock(peer));
    window.lockShared(peer, WindowAssertion.NO_CHECK);
    for (Runnable completion : completions) {
      int[][] results = new int[8][1];
      for (int i = 0; i < results.length; i++) {
        window.get(Data.of(results[i]), peer, i);
      }
      completion.run();
      assertThat(Arrays.stream(results).mapToInt(one -> one[0]).toArray())
          .isEqualTo(range(100 * peer, 8));
    }
    window.free();
  }

  @AlsoOnUcx
  @MpiTest(ranks = {1, 2, 3})
  void postStartCompleteAndWait(Communicator world) {
    Window window = filled(world, filled(2, -1));
    try (Group all = window.group();
        Group from = all.include(previous(world));
        Group to = all.include(next(world))) {
      for (int round = 0; round < 2; round++) {
        window.post(from, WindowAssertion.NO_STORE);
        assertThat(window.test()).isFalse();
        world.barrier();
        window.start(to);
        window.put(Data.of(new int[] {world.rank() + round}), next(world), round);
        window.complete();
        if (round == 0) {
          window.await();
        } else {
          while (!window.test()) {
            Thread.yield();
          }
        }
      }
    }
    assertThat(intsIn(window)).containsExactly(previous(world), previous(world) + 1);
    window.free();
  }

  @MpiTest(ranks = {1, 2, 3})
  void anExclusiveLockProtectsAReadAndWrite(Communicator world) {
    Window window = filled(world, new int[1]);
    int[] value = new int[1];
    for (int i = 0; i < 10; i++) {
      window.lock(0);
      window.get(Data.of(value), 0, 0);
      window.flush(0);
      value[0]++;
      window.put(Data.of(value), 0, 0);
      window.unlock(0);
    }
    window.fence();
    assertThat(intsIn(window)).containsExactly(world.rank() == 0 ? 10 * world.size() : 0);
    window.free();
  }

  @MpiTest(ranks = {1, 2, 3})
  void accumulationsCombineEveryRanksValues(Communicator world) {
    Window window = filled(world, filled(4, 1));
    int size = world.size();
    window.fence();
    window.accumulate(Data.of(new int[] {world.rank() + 1, 2}), 0, 0, Op.SUM);
    window.accumulate(Data.of(new int[] {5 * (world.rank() + 1)}), 0, 2, Op.MAX);
    window.accumulate(Data.of(new int[] {42}), 0, 3, Op.REPLACE);
    window.fence();
    int[] read = new int[4];
    window.getAccumulate(Data.empty(), Data.of(read), 0, 0, Op.NO_OP);
    window.fence();
    int[] swapped = {7, 8};
    window.getAccumulate(Data.of(swapped), Data.of(swapped), next(world), 2, Op.REPLACE);
    window.fence();

    assertThat(read).containsExactly(1 + size * (size + 1) / 2, 1 + 2 * size, 5 * size, 42);
    assertThat(swapped).isEqualTo(next(world) == 0 ? new int[] {5 * size, 42} : filled(2, 1));
    assertThat(intsIn(window)).endsWith(7, 8);
    window.free();
  }

  @MpiTest(ranks = {1, 2, 3})
  void fetchAndOpHandsOutEachTicketOnce(Communicator world) {
    Window window = filled(world, new int[1]);
    int[] mine = new int[5];
    int[] last = new int[1];
    window.lockAll();
    for (int i = 0; i < mine.length; i++) {
      window.fetchAndOp(Data.of(new int[] {1}), Data.of(mine).slice(i, 1), 0, 0, Op.SUM);
    }
    window.flush(0);
    world.barrier();
    window.fetchAndOp(Data.empty(), Data.of(last), 0, 0, Op.NO_OP);
    window.unlockAll();
    window.free();

    int[] all = new int[mine.length * world.size()];
    world.allGather(Data.of(mine), Data.of(all));
    assertThat(all).containsExactlyInAnyOrder(range(0, all.length));
    assertThat(last).containsExactly(all.length);
  }

  @MpiTest(ranks = {1, 2, 3})
  void compareAndSwapElectsOneRank(Communicator world, MpiLauncher library) {
    for (Datatype type : List.of(Datatype.LONG, Datatype.INT, Datatype.SHORT, Datatype.INT8)) {
      elect(world, type, Window.allocateShared(world, Datatype.LONG, 2));
      if (!type.equals(Datatype.LONG)) {
        elect(world, type, Window.allocate(world, Datatype.LONG, 2, WindowBounds.SAME));
      }
    }
    for (Datatype type : List.of(Datatype.LONG, Datatype.INT)) {
      elect(world, type, Gaps.create(library, world, Data.of(Buffers.longs(2)), WindowBounds.SAME));
    }
  }

  @MpiTest
  void longsOfAnAllocatedWindowAreSwappedUnlessThatCrashesC(
      Communicator world, MpiLauncher library) {
    Window window = Window.allocate(world, Datatype.LONG, 2, WindowBounds.SAME);
    Data zero = Data.of(new long[1]);
    window.lockAll();
    Throwable refusal =
        catchThrowable(() -> window.compareAndSwap(zero, zero, zero, next(world), 0));
    window.unlockAll();
    if (refusal == null) {
      elect(world, Datatype.LONG, window);
    } else {
      window.free();
      assertThat(refusal).hasMessageContaining("Open MPI 4 crashes");
      assumeTrue(false, library + " crashes on this in C, as LibraryFaultsTest shows");
    }
  }

  /** Each rank tries to replace a 0, and then adds 8. Small numbers look alike in every width. */
  private static void elect(Communicator world, Datatype type, Window window) {
    LongBuffer values = Buffers.longs(4).put(0, world.rank() + 1).put(2, 8);
    Function<Integer, Data> value = index -> Data.of(values).slice(index, 1).as(type, 1);
    window.memory().setLongAt(1, 0);
    window.fence(WindowAssertion.NO_SUCCEED);
    window.lockAll();
    window.compareAndSwap(value.apply(0), value.apply(1), value.apply(3), 0, 1);
    window.flush(0);
    long seen = values.get(3);
    world.barrier();
    window.fetchAndOp(value.apply(2), value.apply(3), 0, 1, Op.SUM);
    window.unlockAll();
    window.fence();
    long[] winner = {window.memory().getLongAt(1) - 8L * world.size()};
    window.free();

    world.broadcast(Data.of(winner), 0);
    assertThat(winner[0]).as("%s", type).isBetween(1L, (long) world.size());
    assertThat(seen).as("%s", type).isEqualTo(winner[0] == world.rank() + 1 ? 0 : winner[0]);
  }

  @MpiTest
  void aSliceOfABufferIsExposedExactlyOrRefused(Communicator world) {
    IntBuffer cells = Buffers.ints(4);
    Supplier<Window> create =
        () -> Window.create(world, Data.of(cells).slice(1, 2), WindowBounds.SAME);
    if (Mpi.library().description().contains("ch4:ucx")
        && Mpi.library().version().startsWith("4.")) {
      assertRefused(ErrorClass.BUFFER, "multiple of 16", create::get);
      return;
    }
    Window window = create.get();
    window.fence();
    window.put(Data.of(range(1, 2)), next(world), 0);
    window.fence();
    window.free();
    assertThat(intsIn(cells)).containsExactly(0, 1, 2, 0);
  }

  @MpiTest(ranks = {1, 2, 3})
  void requestsCompleteSingleAccesses(Communicator world) throws Exception {
    Window window = filled(world, filled(3, 1));
    int peer = next(world);
    int[] before = new int[1];
    int[] after = new int[3];
    window.lockAll();
    Request.awaitAll(
        window.putAsync(Data.of(new int[] {5}), peer, 0),
        window.accumulateAsync(Data.of(new int[] {6}), peer, 1, Op.SUM),
        window.getAccumulateAsync(Data.of(new int[] {7}), Data.of(before), peer, 2, Op.SUM),
        window.putAsync(Data.of(new int[] {8}), Communicator.NO_RANK, 99));
    assertThat(before).containsExactly(1);
    window.flush(peer);
    window.getAsync(Data.of(after), peer, 0).toFuture().get(30, TimeUnit.SECONDS);
    assertThat(after).containsExactly(5, 7, 8);
    window.unlockAll();
    window.free();
  }

  @MpiTest
  void aFenceCompletesRequestsThatWereDropped(Communicator world, MpiLauncher library) {
    IntBuffer cells = Buffers.ints(2).put(0, range(10 * world.rank(), 2));
    Window window = Gaps.create(library, world, Data.of(cells), WindowBounds.SAME);
    int[] fetched = new int[1];
    window.fence();
    Runnable get = () -> window.getAsync(Data.of(fetched), next(world), 0);
    if (Intel.is(library)) {
      // Its requests crash, and the flush that replaces them needs a lock.
      assertRefused(ErrorClass.RMA_SYNC, "lock", get::run);
      window.free();
      return;
    }
    get.run();
    window.putAsync(Data.of(new int[] {-5}), next(world), 1);
    window.fence();
    assertThat(fetched).containsExactly(10 * next(world));
    assertThat(cells.get(1)).isEqualTo(-5);
    window.free();
  }

  /** Intel MPI gives the collectives' requests to the accesses, with a field left as it was. */
  @MpiTest
  void accessesWithRequestsFollowPersistentCollectives(Communicator world, MpiLauncher library) {
    assumeTrue(Mpi.library().supports(Feature.PERSISTENT_COLLECTIVES), "needs MPI 4");
    int count = 16;
    Data memory = Data.of(Buffers.ints(2 + count));
    Window window = Gaps.create(library, world, memory, WindowBounds.SAME);
    window.lockAll();
    Data one = Data.of(new int[] {1});
    int[] last = new int[count];
    List<IntFunction<Request>> accesses =
        List.of(
            i -> window.putAsync(one, next(world), 2 + i),
            i -> window.accumulateAsync(one, next(world), 0, Op.SUM),
            i -> window.getAccumulateAsync(one, Data.of(new int[1]), next(world), 1, Op.SUM),
            i -> window.getAsync(Data.of(last).slice(i, 1), next(world), 1));
    for (IntFunction<Request> access : accesses) {
      List<PersistentRequest> sums =
          Stream.generate(() -> world.allReduceInit(Data.of(Buffers.ints(1)), Op.SUM))
              .limit(count)
              .toList();
      sums.forEach(sum -> sum.start().await());
      sums.forEach(PersistentRequest::close);
      Request.awaitAll(IntStream.range(0, count).mapToObj(access).toList());
      window.flushAll();
    }
    window.unlockAll();
    world.barrier();
    assertThat(last).containsOnly(count);
    assertThat(intsIn(window)).startsWith(count, count).endsWith(filled(count, 1));
    window.free();
  }

  @MpiTest
  void theRuntimeKeepsAnOriginUntilItsAccessCompletes(Communicator world) {
    Window window = filled(world, new int[50_000]);
    window.fence();
    IntBuffer origin = Buffers.ints(50_000).put(0, range(0, 50_000));
    WeakReference<IntBuffer> dropped = new WeakReference<>(origin);
    window.put(Data.of(origin), next(world), 0);
    origin = null;
    System.gc();
    assertThat(dropped.refersTo(null)).isFalse();
    window.fence();
    System.gc();

    assertThat(dropped.refersTo(null)).isTrue();
    assertThat(intsIn(window)).isEqualTo(range(0, 50_000));
    window.free();
  }

  @MpiTest(ranks = {1, 2, 3})
  void dynamicWindowsReachAttachedRegions(Communicator world, MpiLauncher library) {
    Window window = Gaps.dynamic(library, world);
    IntBuffer first = Buffers.ints(2);
    IntBuffer second = Buffers.ints(3);
    long[] own = {window.attach(Data.of(first)), window.attach(Data.of(second))};
    int peer = next(world);
    long[][] addresses = window.exchangeRegions();
    assertThat(addresses[world.rank()]).isEqualTo(own);
    Data two = Data.of(range(world.rank() + 1, 2));
    window.fence();
    window.put(two, peer, addresses[peer][0]);
    window.put(two, peer, addresses[peer][1] + Integer.BYTES);
    long tooFar = addresses[peer][1] + 2 * Integer.BYTES;
    assertRefused(ErrorClass.RMA_RANGE, "no region", () -> window.put(two, peer, tooFar));
    window.fence();
    window.detach(Data.of(first));
    assertThat(window.exchangeRegions()[peer]).containsExactly(addresses[peer][1]);
    assertRefused(
        ErrorClass.RMA_RANGE, "no region", () -> window.put(two, peer, addresses[peer][0]));
    assertRefused(ErrorClass.RMA_ATTACH, "not attached", () -> window.detach(Data.of(first)));
    assertRefused(
        ErrorClass.RMA_ATTACH, "overlaps", () -> window.attach(Data.of(second).slice(1, 1)));
    window.free();

    int value = previous(world) + 1;
    assertThat(intsIn(first)).containsExactly(value, value + 1);
    assertThat(intsIn(second)).containsExactly(0, value, value + 1);
  }

  @AlsoOnUcx
  @MpiTest
  void aDeclaredRegionNeedsNoCollective(Communicator world, MpiLauncher library) {
    Window window = Gaps.dynamic(library, world);
    long[] address = new long[1];
    if (world.rank() == 0) {
      address[0] = window.attach(Data.of(Buffers.ints(2).put(0, range(8, 2))));
      world.send(Data.of(address), 1, 0);
    } else {
      int[] fetched = new int[2];
      world.receive(Data.of(address), 0, 0);
      window.lockShared(0);
      assertRefused(
          ErrorClass.RMA_RANGE, "declareRegion", () -> window.get(Data.of(fetched), 0, address[0]));
      window.declareRegion(0, address[0], 2 * Integer.BYTES);
      window.get(Data.of(fetched), 0, address[0]);
      window.unlock(0);
      assertThat(fetched).containsExactly(8, 9);
    }
    window.free();
  }

  @MpiTest
  void aPassiveEpochFinishesWhileItsTargetComputes(
      Communicator world, MpiLauncher library, Path folder) {
    Signals signals = new Signals(folder);
    IntBuffer cells = Buffers.ints(100_000);
    Window window = Gaps.create(library, world, Data.of(cells), WindowBounds.SAME);
    if (world.rank() == 0) {
      signals.raise("computing");
      signals.await("unlocked");
    } else {
      int[] back = new int[cells.capacity()];
      signals.await("computing");
      window.lock(0);
      window.accumulate(Data.of(range(0, back.length)), 0, 0, Op.SUM);
      window.flush(0);
      window.get(Data.of(back), 0, 0);
      window.unlock(0);
      signals.raise("unlocked");
      assertThat(back).isEqualTo(range(0, back.length));
    }
    window.free();
  }

  @MpiTest(tcp = true, libraries = OnePerInstallation.class)
  void aPassiveEpochFinishesOverTcpToo(Communicator world, MpiLauncher library, Path folder) {
    aPassiveEpochFinishesWhileItsTargetComputes(world, library, folder);
  }

  @MpiTest
  void aPutAndFlushAllocateNothing(Communicator world) {
    Window window = filled(world, new int[2]);
    Data origin = Data.of(Buffers.ints(1));
    Data staged = Data.of(new int[1]);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = 0;
    window.lockAll();
    for (int round = 0; round < 2; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 1000; i++) {
        window.put(origin, world.rank(), 0);
        window.get(staged, world.rank(), 1);
        window.flush(world.rank());
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
    }
    window.unlockAll();
    window.free();
    assertThat(allocated).as("less than one object for each call").isLessThan(4000);
  }
}
