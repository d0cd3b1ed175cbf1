package io.gangway.internal.tracing;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.DuplicateRequest;
import io.gangway.internal.communicators.Members;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.PeruseRing;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.Track;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the trace about communicators. Hold the gate. */
public final class Channels {
  private static final long NOTABLE_PAUSE_NANOS = 100_000;

  /** Ranks start duplicates in the same order, but need not finish them so. */
  private static final Map<RequestState, Channel> PLANNED = new HashMap<>();

  private static @Nullable Channel arriving;

  /** Whether PERUSE reports on every communicator. */
  static boolean watchesAll;

  private Channels() {}

  /** The communicator's channel, which is made now if tracing has not made it. */
  public static Channel of(CommHandle comm) {
    Channel channel = comm.channel;
    return channel != null ? channel : define(comm, null, "");
  }

  static void created(Track track, CommHandle comm, @Nullable CommHandle parent, String tag) {
    long began = System.nanoTime();
    if (arriving != null) {
      attach(comm, arriving);
      arriving = null;
    } else {
      boolean shared =
          comm.provenance == Provenance.DERIVED || comm.provenance == Provenance.DUPLICATED;
      define(comm, parent != null && shared ? of(parent) : null, tag);
    }
    if (System.nanoTime() - began > NOTABLE_PAUSE_NANOS) {
      track.paused(began, "defining a communicator");
    }
  }

  /** Defines the communicator that a request will give, if it gives one. */
  static void plan(RequestState request, CommHandle original) {
    if (request instanceof DuplicateRequest) {
      Channel channel = new Channel(of(original));
      Recorder.define(channel, of(original), "");
      PLANNED.put(request, channel);
    }
  }

  /** Gives the planned channel to the communicator that is created next, or, if null, to none. */
  static void expect(@Nullable RequestState request) {
    arriving = PLANNED.remove(request);
  }

  private static Channel define(CommHandle comm, @Nullable Channel parent, String creationTag) {
    try (Call unused = Call.openAnytime("MPI_Group_translate_ranks")) {
      Channel channel = comm.channel;
      if (channel == null) {
        int[] remote = comm.inter ? worldRanks(comm, true, comm.peers) : new int[0];
        channel = new Channel(worldRanks(comm, false, comm.size()), remote);
        Recorder.define(channel, parent, creationTag);
        attach(comm, channel);
      }
      return channel;
    }
  }

  private static void attach(CommHandle comm, Channel channel) {
    comm.channel = channel;
    if (watchesAll && !comm.isClosed()) {
      LateFrees.stop();
      // If this fails, the analysis estimates this communicator's times, and says so.
      int unused = PeruseRing.watch(channel, comm.handle);
    }
  }

  private static int[] worldRanks(CommHandle comm, boolean remote, int count) {
    return comm.isClosed()
        ? IntStream.range(0, count).map(member -> Members.OUTSIDE).toArray()
        : comm.worldRanks(remote);
  }
}
