package io.gangway;

import io.gangway.internal.core.Call;
import io.gangway.internal.core.Callbacks;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Counters;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Poller;
import java.time.Duration;

/**
 * What keeps this rank's messages moving between its MPI calls. Get it from {@link Mpi#progress}.
 */
public final class Progress {
  private final ProgressMode mode;

  Progress(ProgressMode mode) {
    this.mode = mode;
  }

  /** The mode in force. It is never {@code AUTO} below thread level {@code SERIALIZED}. */
  public ProgressMode mode() {
    return mode;
  }

  /**
   * Polls the library briefly and completes what has finished. In {@code MANUAL} mode, call this
   * now and then while computing. In {@code OFF} mode it does nothing.
   *
   * @return whether anything moved, in which case another step soon is worthwhile
   */
  public boolean step() {
    boolean moved = false;
    Caller caller = Gate.enter("Progress.step");
    try {
      if (mode != ProgressMode.OFF) {
        moved = Poller.step();
      }
    } finally {
      Gate.leave(caller);
    }
    Callbacks.POOL.runDue();
    return moved;
  }

  /** How often steps have polled the library. */
  public long polls() {
    return Counters.POLLS.get();
  }

  /** How many requests steps have completed. */
  public long completions() {
    return Counters.COMPLETIONS.get();
  }

  /** The CPU time that the engine's thread has used, up to its latest step. */
  public Duration engineCpuTime() {
    return Duration.ofNanos(Counters.ENGINE_CPU_NANOS.get());
  }

  /** How many requests have started and not finished. */
  public int openRequests() {
    try (Call unused = Call.openAnytime("Progress.openRequests")) {
      return OpenRequests.size();
    }
  }
}
