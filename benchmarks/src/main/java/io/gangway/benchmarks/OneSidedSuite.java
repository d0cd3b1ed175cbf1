package io.gangway.benchmarks;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.ParallelFile;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.WindowMemory;
import io.gangway.benchmarks.Comparison.Loop;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.nio.file.Path;

/** Windows and files. The C twins, in {@code one_sided.c}, use the same window or file. */
public final class OneSidedSuite {
  private static final int MIB = 1 << 20;
  private static final int[] SIZES = {8, MIB};
  private static final int CELLS = 1024;

  private final Communicator world;
  private final Comparison comparison;
  private final DoubleBuffer buffer = Buffers.doubles(MIB / Double.BYTES);

  private OneSidedSuite(Mpi mpi) {
    world = mpi.world();
    comparison = new Comparison(mpi, "one-sided communication and files");
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new OneSidedSuite(mpi).runAll());
  }

  private static native void move(long window, boolean gets, Buffer buffer, int count, int times);

  private static native void increment(long address, int count, int times);

  private static native void write(long file, long offset, Buffer buffer, int count, int times);

  private void runAll() {
    int count = buffer.capacity();
    Window.create(world, Data.allocate(Datatype.DOUBLE, count), WindowBounds.SAME)
        .use(window -> moves(window, "created"));
    Window.allocate(world, Datatype.DOUBLE, count, WindowBounds.SAME)
        .use(window -> moves(window, "allocated"));
    Window.allocateShared(world, Datatype.DOUBLE, CELLS).use(this::direct);

    long[] id = {ProcessHandle.current().pid()};
    world.broadcast(Data.of(id), 0);
    Path path = Path.of(System.getProperty("java.io.tmpdir"), "gangway-bench-" + id[0]);
    ParallelFile.open(
            world,
            path,
            FileMode.WRITE,
            FileMode.CREATE,
            FileMode.EXCLUSIVE,
            FileMode.DELETE_ON_CLOSE)
        .use(this::writes);
  }

  private static double target(int bytes) {
    return bytes == MIB ? 1.05 : 1.2;
  }

  private void moves(Window window, String flavor) {
    long handle = NativeHandles.toC(window);
    window.lockAll();
    for (int bytes : SIZES) {
      int count = bytes / Double.BYTES;
      Data data = Data.of(buffer).slice(0, count);
      comparison.measure(
          "Put and flush, " + flavor,
          bytes,
          1,
          target(bytes),
          onRankZero(times -> puts(window, data, times)),
          onRankZero(times -> move(handle, false, buffer, count, times)),
          null);
      comparison.measure(
          "Get and flush, " + flavor,
          bytes,
          1,
          target(bytes),
          onRankZero(times -> gets(window, data, times)),
          onRankZero(times -> move(handle, true, buffer, count, times)),
          null);
    }
    window.unlockAll();
  }

  /** The target waits inside MPI, where it serves the accesses that need it. */
  private Loop onRankZero(Loop loop) {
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

  private void direct(Window window) {
    WindowMemory memory = window.memory();
    memory.write(0, Data.of(new double[CELLS]));
    comparison.measure(
        "Shared memory, add to each element",
        (long) CELLS * Double.BYTES,
        1,
        0,
        times -> {
          for (int i = 0; i < times; i++) {
            for (int cell = 0; cell < CELLS; cell++) {
              memory.setDoubleAt(cell, memory.getDoubleAt(cell) + 1);
            }
          }
        },
        times -> increment(memory.address(), CELLS, times),
        null);
  }

  private void writes(ParallelFile file) {
    long handle = NativeHandles.toC(file);
    for (int bytes : SIZES) {
      int count = bytes / Double.BYTES;
      Data data = Data.of(buffer).slice(0, count);
      long offset = (long) world.rank() * bytes;
      comparison.measure(
          "Collective file write",
          bytes,
          1,
          target(bytes),
          times -> {
            for (int i = 0; i < times; i++) {
              file.writeAtAll(offset, data);
            }
          },
          times -> write(handle, offset, buffer, count, times),
          null);
    }
  }
}
