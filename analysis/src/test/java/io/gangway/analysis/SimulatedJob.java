package io.gangway.analysis;

import io.gangway.analysis.SimulatedRank.Posted;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes the trace of a job that never ran. A test scripts all ranks, in an order that can be. */
final class SimulatedJob {
  static final long MS = 1_000_000;
  static final int WORLD = 1;
  static final long LATENCY = 2_000;

  private static final long EAGER_BYTES = 4096;
  private static final long WALL = 1_769_851_800_000_000_000L;

  private final List<SimulatedRank> ranks = new ArrayList<>();

  /** One clock for all, or a host for each rank with any offset and up to 500 ppm of drift. */
  enum Clocks {
    SHARED,
    DRIFTING
  }

  /** What differs between launches. {@code started} is the wall time after the first launch's. */
  record Launch(Clocks clocks, int callRing, int sampleRing, long started, String job) {}

  SimulatedJob(Path folder, int size, Clocks clocks) {
    this(folder, size, new Launch(clocks, 20_000, 4000, 0, ""));
  }

  SimulatedJob(Path folder, int size, Launch launch) {
    Random random = new Random(size);
    boolean shared = launch.clocks == Clocks.SHARED;
    for (int id = 0; id < size; id++) {
      TraceFileWriter file =
          new TraceFileWriter(
              path(folder, id, launch.started), id, size, launch.callRing, launch.sampleRing, 32);
      SimulatedRank rank =
          new SimulatedRank(
              id,
              file,
              random.nextLong(3 * MS),
              shared ? 1000 * MS : random.nextLong(1_000_000_000 * MS),
              shared ? 0 : random.nextDouble(-500e-6, 500e-6));
      file.anchor(
          WALL + launch.started + rank.now + (shared ? 0 : random.nextLong(2000 * MS)),
          rank.clock(rank.now));
      file.define(1, "host", shared ? "node" : "node" + id);
      file.define(1, "job", launch.job);
      file.define(1, "progress", "off");
      ranks.add(rank.compute(MS));
    }
  }

  static Path path(Path folder, int rank, long started) {
    return folder.resolve("rank-" + rank + "." + started / MS + ".gwtrace");
  }

  SimulatedRank rank(int id) {
    return ranks.get(id);
  }

  List<SimulatedRank> ranks() {
    return ranks;
  }

  static long transfer(long bytes) {
    return LATENCY + bytes / 4;
  }

  /** A blocking send and its blocking receive. */
  void message(int from, int to, int tag, long bytes) {
    receive(send(from, to, tag, bytes));
  }

  /** Begins a blocking send, which ends at once if it is small. */
  Posted send(int from, int to, int tag, long bytes) {
    Posted send = rank(from).begin(SimulatedRank.SEND, 0, WORLD, to, tag, bytes);
    if (bytes <= EAGER_BYTES) {
      rank(from).compute(300).end(send);
    }
    return send;
  }

  void receive(Posted send) {
    SimulatedRank receiver = rank(send.peer());
    Posted receive =
        receiver.begin(SimulatedRank.RECEIVE, 0, WORLD, send.owner().id, send.tag(), send.bytes());
    long done = Math.max(send.time(), receive.time()) + transfer(send.bytes());
    receiver.until(done).end(receive);
    if (send.bytes() > EAGER_BYTES) {
      send.owner().until(done).end(send);
    }
  }

  SimulatedJob barrier() {
    return barrier(0);
  }

  /** A barrier in which the library also works for {@code extra}. */
  SimulatedJob barrier(long extra) {
    long done = latest() + 2 * LATENCY + extra;
    for (SimulatedRank rank : ranks) {
      rank.enterCollective("MPI_Barrier", WORLD, true);
      rank.until(done).leave();
    }
    return this;
  }

  /** Each rank starts a send to the next and a receive from the one before. */
  Posted[][] startRing(long bytes) {
    int size = ranks.size();
    return ranks.stream()
        .map(
            rank ->
                new Posted[] {
                  rank.start(SimulatedRank.RECEIVE, WORLD, (rank.id + size - 1) % size, 0, bytes),
                  rank.start(SimulatedRank.SEND, WORLD, (rank.id + 1) % size, 0, bytes)
                })
        .toArray(Posted[][]::new);
  }

  /** A small halo exchange round the ring. */
  void exchange() {
    Posted[][] posted = startRing(800);
    for (SimulatedRank rank : ranks) {
      rank.await(posted[posted[rank.id][0].peer()][1].time() + transfer(800), posted[rank.id]);
    }
  }

  /** Healthy steps: a millisecond of work, a halo exchange and, every tenth, a barrier. */
  SimulatedJob steps(int count) {
    Random random = new Random(count);
    for (int step = 0; step < count; step++) {
      ranks.forEach(rank -> rank.compute(MS + random.nextLong(MS / 10)));
      exchange();
      if (step % 10 == 9) {
        barrier();
      }
    }
    return this;
  }

  void finish() {
    for (SimulatedRank rank : ranks) {
      rank.record(SimulatedRank.CALL, 2, "MPI_Finalize", 0, 0, 0, 0, 0, 0);
      rank.compute(10 * MS).leave();
      rank.file.end(1, rank.clock(rank.now));
    }
  }

  void killAfter(long nanos) {
    long end = latest() + nanos;
    ranks.forEach(rank -> rank.file.end(0, rank.clock(rank.until(end).now)));
  }

  private long latest() {
    return ranks.stream().mapToLong(rank -> rank.now).max().orElseThrow();
  }
}
