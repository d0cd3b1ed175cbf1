package io.gangway.benchmarks.planted;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Steps of work and communication in one of several shapes, with causes planted by name. Without a
 * cause the program does the same work, so it is also what curing that cause gives.
 */
public final class Planted {
  private static final int STEPS = 24;
  private static final long MILLISECOND = 1_000_000;

  /** The mean work of a rank in a step, of which an imbalance gives this much to one rank. */
  private static final long WORK = 20 * MILLISECOND;

  private static final long MOVED = 8 * MILLISECOND;
  private static final long PAUSE = 400 * MILLISECOND;

  private final Communicator world;
  private final String shape;
  private final List<String> causes;
  private final int rank;
  private final int size;

  /** More than two ranks sleep instead of computing, so that a small machine can run them. */
  private final boolean sleeps;

  private Planted(Communicator world, String shape, List<String> causes) {
    this.world = world;
    this.shape = shape;
    this.causes = causes;
    rank = world.rank();
    size = world.size();
    sleeps = size > 2;
  }

  /** Takes the shape, and the causes joined by {@code +}. */
  public static void main(String[] args) {
    List<String> causes = List.of(args[1].split("\\+", -1));
    Mpi.run(
        mpi -> {
          if (args[0].endsWith("farm")) {
            Farms.run(mpi.world(), args[0], causes.contains("straggler"));
          } else {
            new Planted(mpi.world(), args[0], causes).run();
          }
        });
  }

  private void run() {
    // The sizes are chosen so that each cause takes a similar time for every number of ranks.
    int doubles = causes.contains("bulk") ? 8_000_000 / size / size * size : size;
    int repeats = causes.contains("small") ? Math.max(250, 120_000 / size / size / size) : 1;
    Data out = Data.of(Buffers.doubles(doubles));
    Data in = Data.of(Buffers.doubles(doubles));
    Data smallOut = out.slice(0, size);
    Data smallIn = in.slice(0, size);
    world.barrier();
    for (int step = 0; step < STEPS; step++) {
      work(step);
      communicate(out, in);
      for (int i = 1; i < repeats; i++) {
        communicate(smallOut, smallIn);
      }
    }
    world.barrier();
    if (causes.contains("mismatch")) {
      world.broadcast(smallOut, rank == size - 1 ? rank : 0);
    }
  }

  private void work(int step) {
    int slow = causes.contains("straggler") ? size - 1 : -1;
    // Round a ring, a delay must have reached everybody before the next rank takes its turn.
    slow = causes.contains("shifting") ? step / (shape.equals("halo") ? 6 : 1) % size : slow;
    long common = slow < 0 ? WORK : WORK - MOVED;
    for (long end = System.nanoTime() + common; System.nanoTime() < end; ) {
      LockSupport.parkNanos(sleeps ? end - System.nanoTime() : 0);
    }
    if (rank == slow) {
      extraWork(MOVED * size);
    }
    if (causes.contains("pause") && step == STEPS / 2 && rank == 0) {
      extraWork(PAUSE);
    }
  }

  private void extraWork(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      LockSupport.parkNanos(sleeps ? end - System.nanoTime() : 0);
    }
  }

  private void communicate(Data out, Data in) {
    switch (shape) {
      case "allreduce" -> world.allReduce(out, in, Op.SUM);
      case "alltoall" -> world.allToAll(out, in);
      case "rooted" -> {
        world.reduce(out, in, Op.SUM, 0);
        world.broadcast(in, 0);
      }
      case "halo" ->
          Request.awaitAll(
              world.receiveAsync(in, (rank + size - 1) % size, 0),
              world.sendAsync(out, (rank + 1) % size, 0));
      default -> throw new IllegalArgumentException("there is no shape " + shape);
    }
  }
}
