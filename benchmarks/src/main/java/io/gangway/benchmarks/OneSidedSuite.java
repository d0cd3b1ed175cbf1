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
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.List;

/** The windows that {@link CoreSuite} leaves out, and files. C's twin writes the same file. */
public final class OneSidedSuite {
  private static final int MIB = 1 << 20;
  private static final int[] SIZES = {8, MIB};

  private final Communicator world;
  private final Comparison comparison;
  private final DoubleBuffer buffer = Buffers.doubles(MIB / Double.BYTES);

  private OneSidedSuite(Mpi mpi) {
    world = mpi.world();
    comparison = new Comparison(mpi);
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new OneSidedSuite(mpi).runAll());
  }

  private static native void write(long file, long offset, Buffer buffer, int count, int times);

  private void runAll() {
    WindowCases cases = new WindowCases(world, comparison);
    Window.create(world, Data.allocate(Datatype.DOUBLE, WindowCases.CAPACITY), WindowBounds.SAME)
        .use(
            window -> {
              for (int bytes : SIZES) {
                cases.putAndGet(window, "created", bytes, target(bytes));
              }
            });
    Window.allocate(world, Datatype.DOUBLE, WindowCases.CAPACITY, WindowBounds.SAME)
        .use(window -> cases.putAndGet(window, "allocated", MIB, target(MIB)));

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

  private void writes(ParallelFile file) {
    long handle = NativeHandles.toC(file);
    for (int bytes : SIZES) {
      int count = bytes / Double.BYTES;
      Data data = Data.of(buffer).slice(0, count);
      long offset = (long) world.rank() * bytes;
      comparison.measure(
          "Collective file write, " + Samples.size(bytes),
          1,
          target(bytes),
          List.of(
              times -> {
                for (int i = 0; i < times; i++) {
                  file.writeAtAll(offset, data);
                }
              }),
          comparison.natively(times -> write(handle, offset, buffer, count, times)));
    }
  }
}
