package io.gangway.internal.tracing;

import io.gangway.Communicator;
import io.gangway.Duplication;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Library;
import io.gangway.MpiException;
import io.gangway.ProgressMode;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.internal.core.Caller;
import io.gangway.internal.trace.PeruseRing;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.TraceSettings;
import io.gangway.internal.trace.Track;
import io.gangway.internal.trace.Track.Post;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's hooks for the trace. Those on hot paths test a constant first, so without a trace
 * the compiler leaves nothing of them. {@link TracedCalls} records the calls that may block.
 */
public final class Tracing {
  /** Copying so much out of a stage takes longer than reading the clock. */
  private static final long SMALL_BYTES = 4096;

  // Guarded by the gate.
  /** When the poll ended whose requests are being completed, or 0 until one of them asks. */
  private static long polledAt;

  private static long collectiveBegan;
  private static boolean finalizing;

  private Tracing() {}

  /** Starts recording, if that is wanted. Hold the gate. */
  public static void start(
      @Nullable TraceSettings settings,
      Communicator world,
      Communicator self,
      ProgressMode progress) {
    if (settings == null) {
      return;
    }
    Library library = Library.load();
    boolean peruse = library.supports(Feature.PERUSE);
    Map<String, String> properties =
        Map.of(
            "progress", progress.name().toLowerCase(Locale.ROOT),
            "library", library.toString(),
            "java", Runtime.version().toString());
    Recorder.start(settings, world.rank(), world.size(), peruse, properties);
    if (peruse && Recorder.track() != null) {
      Channels.watchAll();
    }
    Channels.created(world, null);
    Channels.created(self, null);
  }

  /** Whether a call must go through {@link TracedCalls}, which then makes it again. */
  public static boolean intercepts() {
    return Recorder.ON && isUncovered();
  }

  private static boolean isUncovered() {
    Track track = Recorder.track();
    return track != null && !track.isCovered();
  }

  /** The time, for a later hook. */
  public static long now() {
    return Recorder.ON ? System.nanoTime() : 0;
  }

  /** The time for {@link #started}, or 0 for half of an exchange, which has been recorded. */
  public static long starting(Request request) {
    return Recorder.ON && !request.operation.equals(TracedCalls.EXCHANGE) ? System.nanoTime() : 0;
  }

  /** Records the call that has started a message or collective. Hold the gate. */
  public static void started(Request request, long began) {
    if (Recorder.ON && began != 0 && postOf(request) != null) {
      recordStart(request, began, System.nanoTime());
    }
  }

  /** Notes the time before a collective starts, since others may then finish it. Hold the gate. */
  public static void startingCollective() {
    if (Recorder.ON) {
      collectiveBegan = System.nanoTime();
    }
  }

  /** Records a start, unless that has been done. Hold the gate. */
  public static void started(Request request) {
    if (Recorder.ON && request.traceId == 0) {
      long now = System.nanoTime();
      boolean timed = request.communicator != null && postOf(request) == Post.COLLECTIVE;
      recordStart(request, timed && collectiveBegan != 0 ? collectiveBegan : now, now);
    }
  }

  private static void recordStart(Request request, long began, long now) {
    Track track = Recorder.track();
    if (track == null) {
      return;
    }
    Communicator comm = request.communicator;
    Post post = postOf(request);
    if (comm == null || post == null) {
      track.call(began, request.operation);
    } else {
      if (request instanceof Duplication duplication) {
        Channels.plan(duplication, comm);
      }
      int tag = post == Post.COLLECTIVE ? 0 : request.tag;
      request.traceId =
          track.post(
              began,
              post,
              request.operation,
              false,
              true,
              Channels.of(comm),
              request.peer,
              tag,
              request.bytes);
    }
    track.leave(now);
  }

  private static @Nullable Post postOf(Request request) {
    return switch (request.kind) {
      case SEND -> Post.SEND;
      case RECEIVE -> Post.RECEIVE;
      case OTHER -> request.tag == Caller.NONE ? Post.COLLECTIVE : null;
      case SIZED -> null;
    };
  }

  /**
   * Records a matched probe as the receive of its message, since it fixes which message that gets.
   * Returns the id for the receive's request. Hold the gate.
   */
  public static int matched(Communicator comm, Status status) {
    Track track = Recorder.ON ? Recorder.track() : null;
    return track == null
        ? 0
        : track.match(Channels.of(comm), status.source(), status.tag(), status.byteSize());
  }

  /** Notes that the library has completed a request, as this one of its batch. Hold the gate. */
  public static void completing(Request request, int record) {
    if (Recorder.ON) {
      noteCompleting(request, record);
    }
  }

  private static void noteCompleting(Request request, int record) {
    if (record == 0 || request.bytes > SMALL_BYTES) {
      polledAt = 0;
    }
    if (request instanceof Duplication duplication) {
      Channels.expect(duplication);
    }
  }

  /** Records a request's end, before any waiting thread can see it. Hold the gate. */
  public static void finished(Request request) {
    if (Recorder.ON) {
      recordEnd(request);
    }
  }

  private static void recordEnd(Request request) {
    Track track = Recorder.track();
    if (track == null) {
      return;
    }
    if (request instanceof Duplication) {
      Channels.expect(null);
    }
    Communicator comm = request.communicator;
    Status status = request.status();
    RuntimeException failure = request.failure();
    boolean moved = failure == null && !status.isCancelled();
    // What shutdown cancels or abandons stays open in the trace, as the program left it.
    if (request.traceId == 0 || comm == null || (finalizing && !moved)) {
      return;
    }
    if (polledAt == 0 || !moved) {
      polledAt = System.nanoTime();
    }
    int id = request.traceId;
    if (request.kind == Request.Kind.RECEIVE && moved) {
      track.complete(
          polledAt, id, Channels.of(comm), status.source(), status.tag(), status.byteSize());
    } else if (request.kind == Request.Kind.RECEIVE
        && tookMessage(failure, request.peer, request.tag)) {
      track.complete(polledAt, id, Channels.of(comm), request.peer, request.tag, request.bytes);
    } else {
      track.complete(polledAt, id, !moved);
    }
  }

  /** Whether a receive that failed has used up a message whose source and tag are known. */
  public static boolean tookMessage(@Nullable Throwable failure, int source, int tag) {
    return failure instanceof MpiException e
        && e.errorClass() == ErrorClass.TRUNCATE
        && source >= 0
        && tag >= 0;
  }

  /** Records a progress step. */
  public static void stepped(long began) {
    Track track = Recorder.ON ? Recorder.track() : null;
    if (track != null) {
      track.stepped(began);
    }
  }

  /** Begins the one call that stands for the whole shutdown. */
  public static void finishing() {
    Track track = Recorder.track();
    if (track != null && !track.isCovered()) {
      finalizing = true;
      track.call(System.nanoTime(), "MPI_Finalize");
      track.cover(true);
    }
  }

  /** The library is about to be finalized. Hold the gate. */
  public static void beforeFinalize() {
    PeruseRing.stop();
  }

  /** Ends the trace of a rank that has finished. */
  public static void finish() {
    Track track = Recorder.track();
    if (track != null) {
      track.leave(System.nanoTime());
      Recorder.finish();
    }
  }
}
