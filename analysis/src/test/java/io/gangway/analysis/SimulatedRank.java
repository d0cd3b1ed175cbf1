package io.gangway.analysis;

/** One rank of a {@link SimulatedJob}: its time, its own clock, and the records that it writes. */
final class SimulatedRank {
  static final int CALL = 1;
  static final int SEND = 2;
  static final int RECEIVE = 3;
  static final int PROBE = 4;
  static final int COLLECTIVE = 5;
  static final int WAIT = 6;
  static final int COMPLETE = 7;
  static final int RETURN = 8;
  static final int POLLS = 9;
  static final int ENGINE = 10;

  private static final long PERIOD = 10_000_000;

  final int id;
  final TraceFileWriter file;

  /** True time, which no rank's clock shows. */
  long now;

  int thread = 1;

  private final long offset;
  private final double drift;
  private long nextSample;
  private double cpu;
  private double runnable;
  private double kernel;
  private double faults;
  private int requests;

  /** A posted send or receive. {@code peer} and {@code tag} are the actual ones. */
  record Posted(
      SimulatedRank owner,
      int type,
      int request,
      int comm,
      int peer,
      int tag,
      long bytes,
      long time) {}

  SimulatedRank(int id, TraceFileWriter file, long start, long offset, double drift) {
    this.id = id;
    this.file = file;
    this.offset = offset;
    this.drift = drift;
    now = start;
    nextSample = start;
  }

  long clock(long time) {
    return offset + time + (long) (drift * time);
  }

  SimulatedRank compute(long nanos) {
    return spend(nanos, 1, 0, 0);
  }

  SimulatedRank sleep(long nanos) {
    return spend(nanos, 0, 0, 0);
  }

  SimulatedRank starve(long nanos) {
    return spend(nanos, 0.02, 0.98, 0);
  }

  SimulatedRank touchNewPages(long nanos) {
    return spend(nanos, 1, 0, 0.8);
  }

  /** Stops the whole process, its sampler included. */
  SimulatedRank freeze(long nanos) {
    now += nanos;
    nextSample = now;
    return compute(1000);
  }

  SimulatedRank collect(long nanos) {
    file.append(
        TraceFileWriter.SAMPLES,
        clock(now),
        head(33, 0, "G1 Old Generation"),
        nanos,
        0,
        clock(now + nanos));
    return freeze(nanos);
  }

  SimulatedRank pauseInTracer(long nanos) {
    file.append(
        TraceFileWriter.CALLS, clock(now), head(13, 0, "stack walk"), 0, 0, clock(now + nanos));
    return compute(nanos);
  }

  /** Computes in a method of the program, where the sampler sees it halfway. */
  SimulatedRank run(String method, long nanos) {
    compute(nanos / 2);
    long site = TraceFileWriter.pair(0, file.name(method + "(Solver.java:7)"));
    file.append(TraceFileWriter.SAMPLES, clock(now), 34 | 1 << 16, 0, 0, 0, site);
    return compute(nanos / 2);
  }

  SimulatedRank region(String name, Runnable body) {
    file.append(TraceFileWriter.CALLS, clock(now), head(11, 0, name));
    body.run();
    file.append(TraceFileWriter.CALLS, clock(now), head(12, 0, name));
    return this;
  }

  /** Computes while the engine or failed tests drive MPI {@code steps} times. */
  SimulatedRank poll(int type, long nanos, int steps) {
    file.append(
        TraceFileWriter.CALLS,
        clock(now),
        head(type, 0, "MPI_Test"),
        0,
        0,
        clock(now + nanos),
        steps);
    return compute(nanos);
  }

  SimulatedRank until(long time) {
    return compute(Math.max(0, time - now));
  }

  private SimulatedRank spend(long nanos, double running, double waiting, double inKernel) {
    long end = now + nanos;
    while (now < end) {
      long step = Math.min(end, nextSample) - now;
      now += step;
      cpu += step * running;
      runnable += step * waiting;
      kernel += step * inKernel;
      faults += step * inKernel / 1500;
      if (now == nextSample) {
        file.append(
            TraceFileWriter.SAMPLES,
            clock(now),
            32 | 1 << 16,
            (long) cpu,
            (long) runnable,
            (long) kernel,
            (long) faults);
        nextSample += PERIOD;
      }
    }
    return this;
  }

  /** Begins a blocking send or receive, or with {@code request} above 0 a nonblocking one. */
  Posted begin(int type, int request, int comm, int peer, int tag, long bytes) {
    String function =
        type == PROBE
            ? "MPI_Probe"
            : request == 0
                ? (type == SEND ? "MPI_Send" : "MPI_Recv")
                : (type == SEND ? "MPI_Isend" : "MPI_Irecv");
    record(
        type,
        0,
        function,
        comm,
        request,
        peer,
        tag,
        bytes,
        type == SEND ? file.nextSequence(SEND, comm, peer, tag) : 0);
    return new Posted(this, type, request, comm, peer, tag, bytes, now);
  }

  Posted start(int type, int comm, int peer, int tag, long bytes) {
    Posted posted = begin(type, ++requests, comm, peer, tag, bytes);
    compute(300).leave();
    return posted;
  }

  /** Ends a blocking send, receive or probe. */
  void end(Posted posted) {
    status(RETURN, posted);
  }

  void beginWait(Posted... all) {
    for (int i = 0; i < all.length; i++) {
      record(
          WAIT,
          i == 0 ? 0 : 1,
          all.length == 1 ? "MPI_Wait" : "MPI_Waitall",
          0,
          all[i].request,
          0,
          0,
          0,
          0);
    }
  }

  void complete(Posted... all) {
    for (Posted posted : all) {
      status(COMPLETE, posted);
    }
  }

  void await(long until, Posted... all) {
    beginWait(all);
    compute(200).until(until).complete(all);
    leave();
  }

  void cancel(Posted posted) {
    record(COMPLETE, 4, "", 0, posted.request, 0, 0, 0, 0);
  }

  void enterCollective(String function, int comm, boolean synchronous) {
    record(
        COLLECTIVE,
        synchronous ? 2 : 0,
        function,
        comm,
        0,
        -2,
        0,
        0,
        file.nextSequence(COLLECTIVE, comm, 0, 0));
  }

  void leave() {
    record(RETURN, 0, "", 0, 0, 0, 0, 0, 0);
  }

  private void status(int type, Posted posted) {
    record(
        type,
        posted.type == SEND ? 0 : 2,
        "",
        posted.comm,
        posted.request,
        posted.peer,
        posted.tag,
        posted.bytes,
        posted.type == RECEIVE
            ? file.nextSequence(RECEIVE, posted.comm, posted.peer, posted.tag)
            : 0);
  }

  void peruse(long time, int type, Posted posted, long uniqueId) {
    file.append(
        TraceFileWriter.PERUSE,
        clock(time),
        type | (posted.type == SEND ? 0 : 1) << 8,
        posted.comm,
        TraceFileWriter.pair(posted.peer, posted.tag),
        posted.bytes,
        uniqueId);
  }

  void record(
      int type,
      int flags,
      String name,
      int comm,
      int request,
      int peer,
      int tag,
      long value,
      int sequence) {
    file.append(
        TraceFileWriter.CALLS,
        clock(now),
        head(type, flags, name),
        TraceFileWriter.pair(comm, request),
        TraceFileWriter.pair(peer, tag),
        value,
        TraceFileWriter.pair(sequence, type == RETURN ? file.name(site(id)) : 0));
  }

  static String site(int rank) {
    return "demo.Solver.step(Solver.java:" + (100 + rank) + ")";
  }

  private long head(int type, int flags, String name) {
    return TraceFileWriter.pair(
        type | flags << 8 | thread << 16, name.isEmpty() ? 0 : file.name(name));
  }
}
