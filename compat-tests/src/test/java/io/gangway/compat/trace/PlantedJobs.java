package io.gangway.compat.trace;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Region;
import io.gangway.Request;
import io.gangway.bridge.MemoryCalls;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** Jobs with one cause of delay each. The delays dwarf what a busy machine adds. */
public final class PlantedJobs {
  static final long DELAY_MILLIS = 1500;
  static final String HANGING = "about to hang on rank ";

  private static final int MIB = 1 << 20;
  private static final int TAG = 7;

  private PlantedJobs() {}

  private interface Work {
    void run() throws InterruptedException;
  }

  private record Link(Link next) {}

  public static void main(String[] args) {
    String name = args[0];
    // What takes time to prepare is done before MPI_Init, which the ranks leave together.
    Link live = null;
    for (int i = 0; name.equals("collector") && i < 3_000_000; i++) {
      live = new Link(live);
    }
    int bytes = 24 * MIB;
    Data out = Data.of(Buffers.bytes(bytes));
    Data in = Data.of(Buffers.bytes(bytes));
    Mpi.run(mpi -> run(name, mpi, out, in));
    Reference.reachabilityFence(live);
  }

  private static void run(String name, Mpi mpi, Data out, Data in) throws InterruptedException {
    Communicator world = mpi.world();
    Data small = in.slice(0, 8);
    exchange(world, 20, 0);
    switch (name) {
      case "late-sender" -> passDown(mpi, small, PlantedJobs::pause);
      case "collector" -> passDown(mpi, small, () -> repeat(System::gc));
      case "page-faults" -> passDown(mpi, small, () -> repeat(PlantedJobs::touchNewMemory));
      case "late-receiver" -> receiveLate(world, in);
      case "computing-sender" -> computeWhileSending(world, in);
      case "straggler" -> straggle(world);
      case "halo" -> barrierInsideHalo(world, out, in);
      case "wrong-tag" -> useWrongTag(world, small);
      case "deadlock" -> receiveFirst(world, small);
      case "healthy" -> exchange(world, 100, 10);
      default -> throw new IllegalArgumentException(name);
    }
    exchange(world, 5, 0);
  }

  private static void exchange(Communicator world, int steps, long millis)
      throws InterruptedException {
    Data out = Data.of(new double[64]);
    Data in = Data.of(new double[64]);
    int next = (world.rank() + 1) % world.size();
    int previous = (world.rank() + world.size() - 1) % world.size();
    for (int step = 0; step < steps; step++) {
      Request received = world.receiveAsync(in, previous, 1);
      Request sent = world.sendAsync(out, next, 1);
      Thread.sleep(millis);
      Request.awaitAll(received, sent);
      world.allReduce(1.0, Op.SUM);
    }
  }

  /** The last rank works, and then a message goes from rank to rank down to 0. */
  private static void passDown(Mpi mpi, Data data, Work work) throws InterruptedException {
    Communicator world = mpi.world();
    if (world.rank() == world.size() - 1) {
      try (Region unused = mpi.region("prepare <input>")) {
        work.run();
      }
    } else {
      world.receive(data, world.rank() + 1, TAG);
    }
    if (world.rank() > 0) {
      world.send(data, world.rank() - 1, TAG);
    }
  }

  private static void receiveLate(Communicator world, Data data) throws InterruptedException {
    if (world.rank() == 0) {
      world.send(data, 1, TAG);
    } else {
      pause();
      world.receive(data, 0, TAG);
    }
  }

  private static void computeWhileSending(Communicator world, Data data)
      throws InterruptedException {
    if (world.rank() == 1) {
      Request sent = world.sendAsync(data, 0, TAG);
      pause();
      sent.await();
    } else {
      world.receive(data, 1, TAG);
    }
  }

  private static void straggle(Communicator world) throws InterruptedException {
    if (world.rank() == 1) {
      pause();
    }
    world.barrier();
  }

  /** The pieces are small enough to go eagerly, so the barrier's message queues behind them. */
  private static void barrierInsideHalo(Communicator world, Data out, Data in)
      throws InterruptedException {
    int other = 1 - world.rank();
    int piece = 7_000;
    int pieces = 3_000;
    Request[] open = new Request[2 * pieces];
    long start = world.allReduce(System.currentTimeMillis(), Op.MAX);
    for (int step = 1; step <= 6; step++) {
      for (int i = 0; i < pieces; i++) {
        open[i] = world.receiveAsync(in.slice((long) i * piece, piece), other, TAG);
      }
      for (int i = 0; i < pieces; i++) {
        open[pieces + i] = world.sendAsync(out.slice((long) i * piece, piece), other, TAG);
      }
      // Stands for work on the interior, which ends at the same moment on both ranks.
      Thread.sleep(Math.max(0, start + step * 150L - System.currentTimeMillis()));
      world.barrier();
      Request.awaitAll(open);
    }
  }

  private static void useWrongTag(Communicator world, Data data) {
    if (world.rank() == 1) {
      world.send(data, 0, TAG + 1);
    }
    System.out.println(HANGING + world.rank());
    if (world.rank() == 0) {
      world.receive(data, 1, TAG);
    }
  }

  private static void receiveFirst(Communicator world, Data data) {
    System.out.println(HANGING + world.rank());
    world.receive(data, 1 - world.rank(), TAG);
    world.send(data, 1 - world.rank(), TAG);
  }

  private static void pause() throws InterruptedException {
    Thread.sleep(DELAY_MILLIS);
  }

  private static void repeat(Runnable work) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < DELAY_MILLIS * 1_000_000) {
      work.run();
    }
  }

  /** The C library takes a block of this size from the kernel, and gives it back when freed. */
  private static void touchNewMemory() {
    int bytes = 64 * MIB;
    long address = MemoryCalls.allocate(bytes);
    ByteBuffer memory = MemoryCalls.view(address, bytes);
    for (int at = 0; at < bytes; at += 4096) {
      memory.put(at, (byte) 1);
    }
    MemoryCalls.free(address);
  }
}
