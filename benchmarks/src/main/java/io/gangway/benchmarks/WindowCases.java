package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.NativeHandles;
import io.gangway.Window;
import io.gangway.benchmarks.Comparison.Loop;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.util.List;

/** Put and get, each with a flush. The C twins, in {@code one_sided.c}, use the same window. */
final class WindowCases {
  /** The doubles that a window must hold. */
  static final int CAPACITY = (1 << 20) / Double.BYTES;

  private final Communicator world;
  private final Comparison comparison;
  private final DoubleBuffer buffer = Buffers.doubles(CAPACITY);

  WindowCases(Communicator world, Comparison comparison) {
    this.world = world;
    this.comparison = comparison;
  }

  static native void move(long window, boolean gets, Buffer buffer, int count, int times);

  void putAndGet(Window window, String flavor, int bytes, double target) {
    long handle = NativeHandles.toC(window);
    int count = bytes / Double.BYTES;
    Data data = Data.of(buffer).slice(0, count);
    String rest = " and flush, " + flavor + ", " + Samples.size(bytes);
    window.lockAll();
    comparison.measure(
        "Put" + rest,
        1,
        target,
        List.of(onRankZero(world, times -> puts(window, data, times))),
        comparison.natively(onRankZero(world, times -> move(handle, false, buffer, count, times))));
    comparison.measure(
        "Get" + rest,
        1,
        target,
        List.of(onRankZero(world, times -> gets(window, data, times))),
        comparison.natively(onRankZero(world, times -> move(handle, true, buffer, count, times))));
    window.unlockAll();
  }

  /** The target waits inside MPI, where it serves the accesses that need it. */
  static Loop onRankZero(Communicator world, Loop loop) {
    return times -> {
      if (world.rank() == 0) {
        loop.run(times);
      }
      world.barrier();
    };
  }

  private static void puts(Window window, Data data, int times) {
    for (int i = 0; i < times; i++) {
      window.put(data, 1, 0);
      window.flush(1);
    }
  }

  private static void gets(Window window, Data data, int times) {
    for (int i = 0; i < times; i++) {
      window.get(data, 1, 0);
      window.flush(1);
    }
  }
}
