package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.ParallelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Locale;

/**
 * A simulation that saves its state to one file, which all ranks write together, and resumes from
 * that file on any number of ranks. Each run advances 100 steps.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.Checkpoint FILE}</pre>
 *
 * <p>The file holds four {@code long}s (a magic number, the format's version, the number of cells
 * and the step) and then a {@code double} for each cell, in the machine's byte order.
 */
public final class Checkpoint {
  private static final int CELLS = 1_000_000;
  private static final int STEPS = 100;
  private static final long MAGIC = 0x544E494F504B4843L;
  private static final long VERSION = 1;
  private static final int HEADER_LONGS = 4;
  private static final int HEADER_BYTES = HEADER_LONGS * Long.BYTES;

  private final Communicator world;
  private final long cells;

  /** The number of this rank's first cell. */
  final long first;

  final double[] values;
  long step;

  /** The state at step 0. */
  Checkpoint(Communicator world, long cells) {
    this.world = world;
    this.cells = cells;
    first = cells * world.rank() / world.size();
    values = new double[(int) (cells * (world.rank() + 1) / world.size() - first)];
    Arrays.setAll(values, i -> (first + i + 1.0) / (cells + 1));
  }

  /** Takes the checkpoint's path. */
  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("Usage: Checkpoint FILE");
      System.exit(2);
    }
    Mpi.run(mpi -> new Checkpoint(mpi.world(), CELLS).run(Path.of(args[0])));
  }

  private void run(Path path) throws IOException {
    // One rank looks, so that all take the same branch.
    if (world.allReduce(world.rank() == 0 && Files.exists(path) ? 1 : 0, Op.MAX) == 1) {
      load(path);
    }
    long from = step;
    advance(STEPS);
    save(path);
    double mean = world.allReduce(Arrays.stream(values).sum(), Op.SUM) / cells;
    if (world.rank() == 0) {
      System.out.printf(Locale.ROOT, "steps %d to %d: mean %.6f%n", from, step, mean);
    }
  }

  /** Iterates the logistic map, which is chaotic: one wrong bit in a restart would show. */
  void advance(int steps) {
    for (int i = 0; i < steps; i++, step++) {
      Arrays.setAll(values, cell -> 3.9 * values[cell] * (1 - values[cell]));
    }
  }

  /** Writes beside the old checkpoint and then replaces it, so that a crash leaves a whole one. */
  void save(Path path) throws IOException {
    Path partial = path.resolveSibling(path.getFileName() + ".partial");
    ParallelFile.open(world, partial, FileMode.WRITE, FileMode.CREATE)
        .use(
            file -> {
              file.setSize(HEADER_BYTES + cells * Double.BYTES);
              if (world.rank() == 0) {
                file.writeAt(0, Data.of(new long[] {MAGIC, VERSION, cells, step}));
              }
              file.setView(HEADER_BYTES, Datatype.DOUBLE, Datatype.DOUBLE);
              file.writeAtAll(first, Data.of(values));
              file.sync();
            });
    world.barrier();
    if (world.rank() == 0) {
      Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
    }
    world.barrier();
  }

  /** Every rank checks the same header, so all throw together if the file does not suit. */
  void load(Path path) throws IOException {
    long[] header = new long[HEADER_LONGS];
    long[] size = new long[1];
    ParallelFile.open(world, path, FileMode.READ)
        .use(
            file -> {
              size[0] = file.size();
              file.readAtAll(0, Data.of(header));
              file.setView(HEADER_BYTES, Datatype.DOUBLE, Datatype.DOUBLE);
              file.readAtAll(first, Data.of(values));
            });
    if (header[0] != MAGIC || header[1] != VERSION) {
      throw new IOException(path + " is not a checkpoint of version " + VERSION);
    }
    if (header[2] != cells || size[0] != HEADER_BYTES + cells * Double.BYTES) {
      throw new IOException(path + " does not hold " + cells + " cells");
    }
    step = header[3];
  }
}
