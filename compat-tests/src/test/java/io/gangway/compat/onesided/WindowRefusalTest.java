package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.filled;
import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Group;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.WindowAssertion;
import io.gangway.WindowBounds;
import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class WindowRefusalTest {
  private final Data one = Data.of(new int[] {9});

  @MpiTest(ranks = {2, 3})
  void exchangedBoundsAreTheTargetsOwn(Communicator world) {
    // Rank 0 exposes nothing, and the others differ in size and unit.
    int rank = world.rank();
    IntBuffer cells = Buffers.ints(8);
    Data exposed = rank == 0 ? Data.empty() : Data.of(cells).slice(0, 2 + rank);
    int unit = rank == 1 ? 4 : 1;
    Window window = Window.create(world, exposed, unit, WindowBounds.EXCHANGED, Map.of());
    window.fence();
    assertRefused(ErrorClass.RMA_RANGE, "0 bytes that rank 0", () -> window.put(one, 0, 0));
    assertRefused(ErrorClass.RMA_RANGE, "bytes 12 to 15", () -> window.put(one, 1, 3));
    assertRefused(ErrorClass.RMA_RANGE, "12 bytes", () -> window.get(Data.of(new int[2]), 1, 2));
    assertRefused(ErrorClass.RMA_RANGE, "outside", () -> window.accumulate(one, 1, 3, Op.SUM));
    assertRefused(ErrorClass.RMA_RANGE, "outside", () -> window.fetchAndOp(one, one, 1, 3, Op.SUM));
    assertRefused(
        ErrorClass.RMA_RANGE, "outside", () -> window.compareAndSwap(one, one, one, 1, 3));
    for (long displacement : new long[] {-1, 1L << 62, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertRefused(
          ErrorClass.DISPLACEMENT, "displacement", () -> window.put(one, 1, displacement));
    }
    if (rank == 0) {
      window.put(one, 1, 2);
    }
    window.fence();
    window.free();
    assertThat(intsIn(cells)).containsExactly(0, 0, rank == 1 ? 9 : 0, 0, 0, 0, 0, 0);
  }

  @MpiTest
  void unknownBoundsAreRefusedUntilDeclared(Communicator world) {
    int peer = 1 - world.rank();
    for (WindowBounds bounds : List.of(WindowBounds.DECLARED, WindowBounds.UNCHECKED)) {
      IntBuffer cells = Buffers.ints(2);
      Window window = Window.create(world, Data.of(cells), bounds);
      window.fence();
      assertRefused(ErrorClass.RMA_RANGE, "outside", () -> window.put(one, world.rank(), 2));
      if (bounds == WindowBounds.DECLARED) {
        assertRefused(ErrorClass.RMA_RANGE, "declareMemory", () -> window.put(one, peer, 1));
        window.declareMemory(peer, 8, 4);
        assertRefused(ErrorClass.RMA_RANGE, "outside", () -> window.put(one, peer, 2));
      }
      window.put(one, peer, 1);
      window.fence();
      window.free();
      assertThat(intsIn(cells)).containsExactly(0, 9);
    }
  }

  @MpiTest
  void callsInTheWrongEpochChangeNothing(Communicator world) {
    Window window = filled(world, new int[1]);
    int own = world.rank();
    int peer = 1 - own;
    assertWrong("no epoch", () -> window.put(one, peer, 0));
    assertWrong("not been locked", () -> window.unlock(peer));
    assertWrong("not been locked", () -> window.flush(peer));
    assertWrong("no rank is locked", window::flushAll);
    assertWrong("lockAll() has not", window::unlockAll);
    assertWrong("start() has not", window::complete);
    assertWrong("post() has not", window::await);
    assertWrong("post() has not", window::test);

    window.lockShared(own);
    assertWrong("locked already", () -> window.lock(own));
    assertWrong("no epoch", () -> window.get(one, peer, 0));
    assertWrong("a lock is held", window::lockAll);
    assertWrong("a lock is held", window::fence);
    assertWrong("a lock is held", window::free);
    window.unlock(own);

    window.lockAll();
    assertWrong("unlockAll()", () -> window.lock(peer));
    assertWrong("not been locked", () -> window.unlock(peer));
    window.unlockAll();

    try (Group all = window.group();
        Group other = all.include(peer)) {
      world.barrier();
      window.post(other);
      assertWrong("await()", () -> window.post(other));
      assertWrong("await()", window::free);
      window.start(other);
      assertWrong("complete()", () -> window.start(other));
      assertWrong("no epoch", () -> window.put(one, own, 0));
      window.complete();
      window.await();
    }

    window.fence();
    window.put(one, peer, 0);
    assertWrong("last fence()", () -> window.lock(peer));
    assertWrong("last fence()", () -> window.fence(WindowAssertion.NO_PRECEDE));
    assertWrong("last fence()", window::free);
    window.fence(WindowAssertion.NO_SUCCEED);
    assertWrong("no epoch", () -> window.put(one, peer, 0));
    assertThat(intsIn(window)).containsExactly(9);
    window.free();
  }

  private static void assertWrong(String words, ThrowingCallable call) {
    assertRefused(ErrorClass.RMA_SYNC, words, call);
  }

  @MpiTest
  void badArgumentsAreNamed(Communicator world) {
    Window window = filled(world, new int[4]);
    Data real = Data.of(new float[1]);
    Data two = Data.of(new int[2]);
    Data readOnly = Data.of(Buffers.ints(1).asReadOnlyBuffer());
    assertRefused(ErrorClass.ASSERT, "NO_CHECK", () -> window.fence(WindowAssertion.NO_CHECK));
    assertRefused(ErrorClass.ASSERT, "NO_PUT", () -> window.lock(0, WindowAssertion.NO_PUT));
    assertRefused(ErrorClass.RANK, "no rank 2", () -> window.lock(2));
    window.fence();
    assertRefused(ErrorClass.RANK, "no rank -1", () -> window.put(one, -1, 0));
    assertRefused(ErrorClass.BUFFER, "read-only", () -> window.get(readOnly, 0, 0));
    assertRefused(
        ErrorClass.BUFFER, "read-only", () -> window.fetchAndOp(one, readOnly, 0, 0, Op.SUM));
    assertRefused(ErrorClass.COUNT, "have 8", () -> window.put(one, 0, 0, Datatype.INT, 2));
    assertRefused(ErrorClass.COUNT, "-1 items", () -> window.put(one, 0, 0, Datatype.INT, -1));
    assertRefused(ErrorClass.COUNT, "one item", () -> window.fetchAndOp(two, two, 0, 0, Op.SUM));
    assertRefused(ErrorClass.OP, "not defined", () -> window.accumulate(real, 0, 0, Op.BITWISE_OR));
    assertRefused(ErrorClass.OP, "result", () -> window.accumulate(one, 0, 0, Op.NO_OP));
    assertRefused(ErrorClass.TYPE, "elements", () -> window.getAccumulate(real, one, 0, 0, Op.SUM));
    assertRefused(ErrorClass.TYPE, "integers", () -> window.compareAndSwap(real, real, real, 0, 0));
    assertRefused(ErrorClass.RMA_FLAVOR, "dynamic", () -> window.attach(readOnly));
    assertRefused(ErrorClass.RMA_FLAVOR, "allocateShared", () -> window.memory(1 - world.rank()));
    window.free();
    window.free();
    assertRefused(ErrorClass.WINDOW, "closed", () -> window.put(one, 0, 0));
    assertRefused(ErrorClass.WINDOW, "closed", window::fence);
    assertRefused(ErrorClass.WINDOW, "closed", window::name);
  }

  @MpiTest
  void unsuitableMemoryMakesNoWindow(Communicator world) {
    WindowBounds same = WindowBounds.SAME;
    Data direct = Data.of(Buffers.ints(4));
    assertRefused(ErrorClass.BUFFER, "Data.allocate", () -> Window.create(world, one, same));
    assertRefused(
        ErrorClass.BUFFER, "gaps", () -> Window.create(world, direct.strided(0, 2, 1, 2), same));
    assertRefused(
        ErrorClass.DISPLACEMENT,
        "unit is 0",
        () -> Window.create(world, direct, 0, same, Map.of()));
    assertRefused(ErrorClass.COUNT, "-1", () -> Window.allocateShared(world, Datatype.INT, -1));
    assertRefused(ErrorClass.SIZE, "-8", () -> Window.allocate(world, -8, 1, same, Map.of()));
    assertRefused(ErrorClass.ARGUMENT, "DECLARED", () -> Window.dynamic(world, same, Map.of()));
  }
}
