package io.gangway.internal.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gangway.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class GateTest extends WithOpenGate {
  private int inside;
  private long entries;

  private static boolean tryOnce() {
    boolean entered = Gate.tryLock(Caller.current());
    if (entered) {
      Gate.leave(Caller.current());
    }
    return entered;
  }

  @Test
  void staysHeldUntilItsHolderHasLeftAsOftenAsItEntered() throws Exception {
    Caller caller = Gate.enter("outer");
    Gate.leave(Gate.enter("inner"));
    assertFalse(onAnotherThread(GateTest::tryOnce).get());
    Gate.leave(caller);
    assertTrue(onAnotherThread(GateTest::tryOnce).get());
  }

  @Test
  void admitsOthersDuringPinnedCallsOnlyWhileTheShimLendsIt() throws Exception {
    Caller caller = Gate.enter("pinned");
    Gate.beginPinned(caller, "pinned", 0, 0, 0, true);
    assertFalse(onAnotherThread(GateTest::tryOnce).get());
    assertTrue(Gate.isHeldBy(caller));

    // This is what gate.c does between two polls.
    GateWords.Holder.set(0);
    assertTrue(onAnotherThread(GateTest::tryOnce).get());
    assertTrue(GateWords.Holder.seize(caller.id));

    Gate.endPinned(caller, true);
    assertFalse(onAnotherThread(GateTest::tryOnce).get());
    assertFalse(GateWords.Holder.seize(-1), "a thread that saw the loan late must not get in");
    Gate.leave(caller);
    assertTrue(onAnotherThread(GateTest::tryOnce).get());
  }

  @Test
  void admitsOneThreadAtOnceHoweverTheyAsk() throws Exception {
    List<Future<Long>> threads = new ArrayList<>();
    for (int seed = 1; seed < 4; seed++) {
      Random random = new Random(seed);
      threads.add(onAnotherThread(() -> enterOften(random)));
    }
    long total = enterOften(new Random(0));
    for (Future<Long> thread : threads) {
      total += thread.get();
    }
    assertEquals(total, underGate(() -> entries));
  }

  private long enterOften(Random random) {
    Caller caller = Caller.current();
    long own = 0;
    for (int i = 0; i < 100_000; i++) {
      int way = random.nextInt(3);
      if (way == 0) {
        Gate.enter("test");
      } else if (!(way == 1 ? Gate.tryLock(caller) : Gate.lockWithin(caller, "test", 0, true))) {
        continue;
      }
      int seen = ++inside;
      entries++;
      own++;
      if (random.nextInt(2000) == 0) {
        Thread.yield();
      }
      seen += --inside;
      Gate.leave(caller);
      assertEquals(1, seen);
    }
    return own;
  }

  @Test
  void threadThatKeepsEnteringCannotStarveAnother() throws Exception {
    AtomicBoolean served = new AtomicBoolean();
    Caller caller = Gate.enter("busy");
    Future<Boolean> other = onAnotherThread(() -> underGate(() -> served.getAndSet(true)));
    while (!served.get()) {
      Gate.leave(caller);
      Gate.enter("busy");
    }
    Gate.leave(caller);
    assertFalse(other.get());
  }

  @Test
  void limitedWaitGivesUpAndKeepsTheInterrupt() throws Exception {
    Caller caller = Gate.enter("holder");
    Future<List<Boolean>> other =
        onAnotherThread(
            () -> {
              boolean timed = Gate.lockWithin(Caller.current(), "test", 1000, false);
              Thread.currentThread().interrupt();
              boolean endless = Gate.lockWithin(Caller.current(), "test", Waiter.FOREVER, true);
              return List.of(timed, endless, Thread.interrupted());
            });
    assertEquals(List.of(false, false, true), other.get());
    assertFalse(Gate.isWanted());
    Gate.leave(caller);
  }

  @Test
  void refusalNamesItsCauseAndLeavesTheGateFree() throws Exception {
    Gate.close("MPI has finished");
    assertEquals(
        "MPI has finished", assertThrows(MpiException.class, () -> Gate.enter("late")).reason());
    assertTrue(onAnotherThread(GateTest::tryOnce).get());

    Gate.open(false, Thread.currentThread(), Long.MAX_VALUE);
    Gate.leave(Gate.enter("own"));
    MpiException refusal =
        onAnotherThread(() -> assertThrows(MpiException.class, () -> Gate.enter("stranger"))).get();
    assertTrue(refusal.reason().contains("only thread"), refusal.reason());
  }

  @Test
  void failureOfTheEngineReachesExactlyOneCall() {
    Throwable failure = new IllegalStateException("planted");
    Gate.failNextCall(failure);
    assertSame(failure, assertThrows(MpiException.class, () -> Gate.enter("first")).getCause());
    assertEquals(1, underGate(() -> Caller.current().holds()));
  }

  @Test
  void blockingCallFreesTheGateOnlyAtMultiple() throws Exception {
    for (boolean multiple : new boolean[] {false, true}) {
      Gate.open(multiple, null, Long.MAX_VALUE);
      Caller caller = Gate.enter("MPI_Barrier");
      int holds = Gate.beginBlocking(caller, "MPI_Barrier", Caller.NONE, -1);
      assertEquals(multiple, onAnotherThread(GateTest::tryOnce).get());
      Gate.endBlocking(caller, holds);
      assertFalse(onAnotherThread(GateTest::tryOnce).get());
      Gate.leave(caller);
    }
  }
}
