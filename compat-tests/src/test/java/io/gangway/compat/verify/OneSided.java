package io.gangway.compat.verify;

import static io.gangway.compat.verify.Messages.ints;
import static io.gangway.compat.verify.Mistaken.Family.EPOCH_LIFECYCLE;
import static io.gangway.compat.verify.Mistaken.Family.GLOBAL_CONCURRENCY;
import static io.gangway.compat.verify.Mistaken.Family.INVALID_PARAMETER;
import static io.gangway.compat.verify.Mistaken.Family.LOCAL_CONCURRENCY;
import static io.gangway.compat.verify.Mistaken.Result.IMPOSSIBLE;
import static io.gangway.compat.verify.Mistaken.Result.MISSED;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Group;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.WindowBounds;

/** Mistakes with windows. */
final class OneSided {
  private OneSided() {}

  private static Window window(Communicator world, int ints, WindowBounds bounds) {
    return Window.allocate(world, Datatype.INT, ints, bounds);
  }

  private static Window window(Communicator world) {
    return window(world, 4, WindowBounds.SAME);
  }

  @Mistaken(
      family = EPOCH_LIFECYCLE,
      value = "An access outside an epoch",
      says = "outside an epoch")
  static void noEpoch(Communicator world, boolean wrong) {
    Window window = window(world);
    if (!wrong) {
      window.fence();
    }
    window.put(ints(1), 0, world.rank()); // *
    window.fence();
    window.free();
  }

  @Mistaken(
      family = EPOCH_LIFECYCLE,
      value = "An unlock without a lock, or a window freed in an open epoch",
      result = IMPOSSIBLE)
  static void noLock(Communicator world, boolean wrong) {
    Window window = window(world);
    try {
      if (!wrong) {
        window.lockShared(0);
      }
      window.unlock(0);
    } finally {
      window.free();
    }
  }

  @Mistaken(
      family = EPOCH_LIFECYCLE,
      value = "A fence that only some ranks call",
      says = {"collective mismatch", "MPI_Win_fence", "MPI_Win_free"})
  static void missingFence(Communicator world, boolean wrong) {
    Window window = window(world);
    if (!wrong || world.rank() == 0) {
      window.fence(); // *
    }
    window.free(); // *
  }

  @Mistaken(
      family = INVALID_PARAMETER,
      value = "An access outside the window, even one whose size only its owner knows",
      says = {"outside the window", "bytes 8 to 11", "rank 1 exposes 8 bytes"})
  static void pastTheEnd(Communicator world, boolean wrong) {
    Window window = window(world, world.rank() == 1 ? 2 : 4, WindowBounds.UNCHECKED);
    window.fence();
    if (world.rank() == 0) {
      window.get(ints(1), 1, wrong ? 2 : 1); // *
    }
    window.fence();
    window.free();
  }

  @Mistaken(
      family = GLOBAL_CONCURRENCY,
      value = "Two ranks' conflicting accesses between two fences",
      says = {"conflicting", "rank 1 writes bytes 4 to 7 of rank 0's window", "rank 2 writes"})
  static void twoPuts(Communicator world, boolean wrong) {
    Window window = window(world);
    window.fence();
    window.accumulate(ints(1), 0, 3, Op.SUM);
    if (world.rank() > 0) {
      window.put(ints(1), 0, wrong ? 1 : world.rank()); // *
    }
    window.fence();
    window.get(ints(4), 0, 0);
    window.fence();
    window.free();
  }

  @Mistaken(
      family = GLOBAL_CONCURRENCY,
      value = "The same within one post",
      says = {"conflicting", "by MPI_SUM", "by MPI_PROD"})
  static void twoOperations(Communicator world, boolean wrong) {
    Window window = window(world);
    try (Group all = world.group();
        Group peers = world.rank() == 0 ? all.exclude(0) : all.include(0)) {
      if (world.rank() == 0) {
        window.post(peers);
        window.await();
      } else {
        window.start(peers);
        window.accumulate(ints(2), 0, 0, wrong && world.rank() == 2 ? Op.PRODUCT : Op.SUM); // *
        window.complete();
      }
    }
    window.free();
  }

  @Mistaken(
      family = GLOBAL_CONCURRENCY,
      value = "One rank's conflicting accesses under a lock",
      says = {"conflicting", "MPI_Put", "MPI_Get"})
  static void getAfterPut(Communicator world, boolean wrong) {
    Window window = window(world);
    window.lock(0);
    window.put(ints(1), 0, 0); // *
    if (!wrong) {
      window.flush(0);
    }
    window.get(ints(2), 0, 0); // *
    window.unlock(0);
    window.free();
  }

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "A put's buffer that changes before its epoch ends",
      says = {"buffer changed", "MPI_Put"})
  static void changedBeforeFence(Communicator world, boolean wrong) {
    Window window = window(world);
    int[] value = {0};
    window.fence();
    window.put(Data.of(value), 0, world.rank()); // *
    value[0] = wrong ? 1 : 0;
    window.fence(); // *
    // An access may itself replace what it sends.
    value[0] = 7;
    window.getAccumulate(Data.of(value), Data.of(value), 0, world.rank(), Op.REPLACE);
    window.fence();
    window.free();
  }

  @Mistaken(
      family = GLOBAL_CONCURRENCY,
      value = "Conflicts between ranks that each hold a shared lock",
      result = MISSED)
  static void sharedLocks(Communicator world, boolean wrong) {
    Window window = window(world);
    window.lockShared(0);
    window.put(ints(1), 0, wrong ? 0 : world.rank());
    window.unlock(0);
    window.free();
  }

  @Mistaken(
      family = GLOBAL_CONCURRENCY,
      value = "A rank's own store that conflicts with another's access",
      result = MISSED)
  static void localStore(Communicator world, boolean wrong) {
    Window window = window(world);
    window.fence();
    window.put(ints(1), (world.rank() + 1) % 3, 0);
    window.memory().setIntAt(wrong ? 0 : 1, 1);
    window.fence();
    window.free();
  }
}
