package io.gangway;

import io.gangway.bridge.JobCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Pinning;
import io.gangway.internal.job.Startup;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Notices;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in an MPI job.
 *
 * <pre>{@code
 * Mpi.run(mpi -> {
 *   Communicator world = mpi.world();
 *   double total = world.allReduce(1.0, Op.SUM);
 * });
 * }</pre>
 *
 * <p>Start the program with the site's {@code mpirun}; without one it is a job of one rank. MPI can
 * start once in a process. This class is not {@code AutoCloseable}, because finishing waits for the
 * other ranks, and doing that with an exception in flight would hang the job.
 */
public final class Mpi implements BufferedSends {
  /** The body of a job. */
  @FunctionalInterface
  public interface Job {
    /** Runs on each rank. Whatever it throws ends the whole job. */
    void run(Mpi mpi) throws Exception;
  }

  private static volatile @Nullable Mpi current;

  private final Communicator world;
  private final Communicator self;
  private final Progress progress;
  private final Startup.Started job;

  private Mpi(Startup.Started job) {
    this.job = job;
    world = new Communicator(job.world());
    self = new Communicator(job.self());
    progress = new Progress(job.progress());
  }

  static Mpi start(Map<String, String> settings, Map<String, String> variables) {
    Mpi mpi = new Mpi(Startup.start(settings, variables));
    // As in C, this lets a library clean up at the start of MPI_Finalize.
    Ending.beforeFinish(mpi.new SelfCleanup());
    current = mpi;
    return mpi;
  }

  private final class SelfCleanup implements Runnable {
    @Override
    public void run() {
      try {
        self.attributes().deleteAllThen(() -> {});
      } catch (RuntimeException e) {
        // The other ranks are waiting for this one to finish.
        Notices.print("deleting an attribute of " + self + " failed", e);
      }
    }
  }

  /** Starts MPI, runs the job and finishes. If the job throws, every rank ends with status 1. */
  public static void run(Job job) {
    builder().run(job);
  }

  /**
   * Starts MPI ({@code MPI_Init_thread}). Until {@link #finish} is called, an uncaught exception on
   * this thread ends the whole job.
   */
  public static Mpi init() {
    return builder().init();
  }

  /** Options for starting MPI. */
  public static MpiBuilder builder() {
    return new MpiBuilder();
  }

  /** The job, once it has started, and also after it has finished ({@code MPI_Initialized}). */
  public static Optional<Mpi> current() {
    return Optional.ofNullable(current);
  }

  /** The site's MPI library. This loads it, but does not start MPI. */
  public static Library library() {
    Vendor.load();
    return Library.ONE;
  }

  /**
   * Whether blocking calls in this JVM pin large arrays instead of copying them, however many
   * threads the program has. {@link ArrayPinning#AUTO} also pins them while it has only one.
   */
  public static boolean pinsArrays() {
    if (current == null) {
      Pinning.configure();
    }
    return Pinning.isEnabled();
  }

  /** The space that each buffered send needs besides its data ({@code MPI_BSEND_OVERHEAD}). */
  public static int sendBufferOverhead() {
    return SendBuffer.overhead();
  }

  /** All ranks of the job ({@code MPI_COMM_WORLD}). */
  public Communicator world() {
    return world;
  }

  /** This rank alone ({@code MPI_COMM_SELF}). */
  public Communicator self() {
    return self;
  }

  /** The level asked for, or the library's if that is lower ({@code MPI_Query_thread}). */
  public ThreadLevel threadLevel() {
    return job.level();
  }

  /** The progress engine's step and counters. */
  public Progress progress() {
    return progress;
  }

  /** Opens a scope for the requests that this thread starts. */
  public RequestScope scope() {
    return new RequestScope();
  }

  /** Begins a named region of the program. */
  public Region region(String name) {
    return new Region(name);
  }

  /** The name of this rank's host ({@code MPI_Get_processor_name}). */
  public String processorName() {
    try (Call call = Call.open("MPI_Get_processor_name")) {
      return call.askText("MPI_MAX_PROCESSOR_NAME", JobCalls::processorName);
    }
  }

  /** The library's clock, in seconds ({@code MPI_Wtime}). */
  public double time() {
    try (Call unused = Call.openLocal("MPI_Wtime")) {
      return JobCalls.time();
    }
  }

  /** The resolution of {@link #time}, in seconds ({@code MPI_Wtick}). */
  public double timeResolution() {
    try (Call unused = Call.openLocal("MPI_Wtick")) {
      return JobCalls.tick();
    }
  }

  /**
   * Runs native code that calls MPI itself. Below thread level {@code MULTIPLE}, the progress
   * engine and all other threads keep out of MPI meanwhile.
   */
  public void callNative(Runnable code) {
    String operation = "Mpi.callNative";
    Observation.observer().obscuring(operation);
    Caller caller = Gate.enter(operation);
    int holds = Gate.beginBlocking(caller, operation, Caller.NONE, -1);
    String outer = caller.enclose(operation);
    try {
      code.run();
    } finally {
      caller.enclose(outer);
      Gate.endBlocking(caller, holds);
      Gate.leave(caller);
    }
  }

  /** Ends every rank of the job, with this exit status ({@code MPI_Abort}). It does not return. */
  public void abort(int status) {
    Ending.abort(status);
  }

  /**
   * Ends this rank's use of MPI ({@code MPI_Finalize}), which may wait for the other ranks. Open
   * sends, collectives and {@linkplain Request#free freed} receives get the shutdown time-out to
   * finish, other receives are cancelled, and what never completed is reported. A second call does
   * nothing. From thread level {@code SERIALIZED} on, any thread or shutdown hook may call this.
   */
  public void finish() {
    job.shutdown().finish(job.world(), job.self());
  }

  /** Whether {@link #finish} has returned ({@code MPI_Finalized}). */
  public boolean isFinished() {
    return job.shutdown().isFinished();
  }
}
