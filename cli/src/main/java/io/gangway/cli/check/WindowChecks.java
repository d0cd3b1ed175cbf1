package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.direct;
import static io.gangway.cli.check.Trial.pattern;
import static io.gangway.cli.check.Trial.patternSum;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Group;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.WindowBounds;

/** One-sided communication: each flavour of window, with a different kind of epoch. */
final class WindowChecks {
  private static final int COUNT = 64;

  private WindowChecks() {}

  static void allocated(Trial t) {
    Window window = Window.allocate(t.comm, Datatype.INT, COUNT, WindowBounds.EXCHANGED);
    window.fence();
    window.put(Data.of(pattern(t.rank, COUNT)), t.next, 0);
    window.fence();
    int[] room = new int[COUNT];
    window.memory().read(0, Data.of(room));
    t.expectInts("MPI_Put", room, pattern(t.previous, COUNT));
    window.get(Data.of(room), t.next, 0);
    window.fence();
    t.expectInts("MPI_Get", room, pattern(t.rank, COUNT));
    window.free();
  }

  static void created(Trial t) {
    Data memory = Data.allocate(Datatype.INT, COUNT);
    Window window = Window.create(t.comm, memory, WindowBounds.SAME);
    window.lockAll();
    Data before = direct(-1);
    window.compareAndSwap(direct(t.rank + 1), direct(0), before, t.next, 1);
    window.unlockAll();
    t.expectInts("MPI_Compare_and_swap", before, 0);
    t.comm.barrierAsync().await();

    int[] swapped = new int[1];
    window.lockShared(t.next);
    window.getAsync(Data.of(swapped), t.next, 1).await();
    window.unlock(t.next);
    t.expectInts("MPI_Rget", swapped, t.rank + 1);
    window.free();
  }

  static void accumulations(Trial t) {
    Window window = Window.create(t.comm, Data.allocate(Datatype.INT, COUNT), WindowBounds.SAME);
    addUp(t, window);
    window.free();
  }

  /** All ranks add to one element of rank 0's, which must start at 0. */
  private static void addUp(Trial t, Window window) {
    Data sum = direct(-1);
    window.fence();
    window.accumulate(Data.of(new int[] {window.rank() + 1}), 0, 1, Op.SUM);
    window.fence();
    window.fetchAndOp(direct(0), sum, 0, 1, Op.SUM);
    window.fence();
    t.expectInts("MPI_Accumulate", sum, patternSum(window.size(), 0));
  }

  static void dynamic(Trial t) {
    Data memory = Data.allocate(Datatype.INT, COUNT);
    Window window = Window.dynamic(t.comm);
    window.attach(memory);
    long address = window.exchangeRegions()[t.next][0];
    try (Group all = window.group();
        Group origin = all.include(t.previous);
        Group target = all.include(t.next)) {
      window.post(origin);
      window.start(target);
      window.put(direct(pattern(t.rank, COUNT)), t.next, address);
      window.complete();
      window.await();
    }
    t.expectInts("MPI_Put into attached memory", memory, pattern(t.previous, COUNT));
    window.detach(memory);
    window.free();
  }

  static void shared(Trial t) {
    try (Communicator host = t.comm.splitShared()) {
      Window window = Window.allocateShared(host, Datatype.INT, COUNT);
      int neighbour = (host.rank() + 1) % host.size();
      window.fence();
      window.memory().setIntAt(0, host.rank() + 1);
      window.memory().setIntAt(1, 0);
      window.fence();
      t.expect("another rank's memory", window.memory(neighbour).getIntAt(0), neighbour + 1);
      addUp(t, window);
      window.free();
    }
  }
}
