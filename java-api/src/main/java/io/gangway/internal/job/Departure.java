package io.gangway.internal.job;

import io.gangway.MpiException;
import io.gangway.bridge.load.Loader;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.PortHandle;
import io.gangway.internal.core.Backoff;
import io.gangway.internal.core.Poller;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Notices;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code MPI_Finalize} from hanging in MPICH before 4.2, on UCX over TCP.
 *
 * <p>There a rank asks its peers to confirm what it has sent, and then stops answering. A peer that
 * confirms before it has reached {@code MPI_Finalize} itself, as any poll would make it, waits for
 * its own confirmation for ever. So no rank goes in until all have stopped polling.
 *
 * <p>The ranks agree through the launcher's name service, not through messages, so that ranks in
 * other languages are simply absent. They form a binary tree, in which a rank withdraws its name
 * once its children have. That service is one process with a list of names, so a large job stays
 * away from it.
 */
record Departure(int rank, int size) {
  private static final int MOST_RANKS = 1024;

  private static final String WORKING = "gangway-working-";
  private static final String POLLING = "gangway-polling-";
  private static final String PLACEHOLDER = "none";
  private static final long FIRST_PAUSE_NANOS = 200_000;
  private static final long USUAL_PAUSE_NANOS = 50_000_000;

  /** All the ranks that have waited long ask the service only this often between them. */
  private static final long NANOS_PER_QUESTION = 250_000;

  /** Tells the other ranks to wait for this one. Returns null if that is needless or impossible. */
  static @Nullable Departure announce(CommHandle world) {
    if (world.size() == 1
        || !Quirk.FINALIZE_HANGS_AFTER_POLLS.applies()
        || (Quirk.LOOK_UP_CRASHES_UNDER_SRUN.applies() && Loader.isUnderSrun())) {
      return null;
    }
    Departure departure = new Departure(world.rank(), world.size());
    List<String> names = departure.names();
    if (names.isEmpty()) {
      String[] cards = new File("/sys/class/infiniband").list();
      if (world.rank() == 0
          && mayUseTcp(System.getenv("UCX_TLS"), cards != null && cards.length > 0)) {
        Notices.print(
            "with more than "
                + MOST_RANKS
                + " ranks on TCP, this library can hang in MPI_Finalize:"
                + " use MPICH 4.2 or newer, or a build on libfabric");
      }
      return null;
    }
    try {
      for (String name : names) {
        PortHandle.publish(name, PLACEHOLDER, Map.of());
      }
      return departure;
    } catch (MpiException e) {
      // The launcher has no name service, or one in which another job holds these names.
      return null;
    }
  }

  /** What this rank publishes. Without a name it takes no part. */
  List<String> names() {
    return size > MOST_RANKS ? List.of() : List.of(WORKING + rank, POLLING + rank);
  }

  long longestPauseNanos() {
    return Math.max(USUAL_PAUSE_NANOS, size * NANOS_PER_QUESTION);
  }

  /** Whether UCX has no better network, or has been told to use TCP. A leading ^ excludes. */
  static boolean mayUseTcp(@Nullable String transports, boolean hasRdmaCard) {
    return !hasRdmaCard
        || (transports != null && !transports.startsWith("^") && transports.contains("tcp"));
  }

  /** Returns once no rank that has announced itself will poll again. Hold the gate. */
  void awaitOthers() {
    meet(WORKING, true);
    // Ending the standing receive is the last call that polls.
    Poller.stop();
    meet(POLLING, false);
  }

  private void meet(String stage, boolean polls) {
    awaitWithdrawal(stage + (2L * rank + 1), polls);
    awaitWithdrawal(stage + (2L * rank + 2), polls);
    PortHandle.unpublish(stage + rank, PLACEHOLDER, Map.of());
    awaitWithdrawal(stage + 0, polls);
  }

  private void awaitWithdrawal(String name, boolean polls) {
    long since = System.nanoTime();
    long pause = FIRST_PAUSE_NANOS;
    while (PortHandle.lookUp(name, Map.of()).isPresent()) {
      long until = System.nanoTime() + pause;
      do {
        // The library may still hold sends that a working rank waits for.
        if (polls) {
          Backoff.watch(since);
        }
        Backoff.rest(since, pause);
      } while (System.nanoTime() - until < 0);
      pause = Math.min(2 * pause, longestPauseNanos());
    }
  }
}
