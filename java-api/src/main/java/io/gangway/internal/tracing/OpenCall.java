package io.gangway.internal.tracing;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Handle;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.Format;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.Track;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the {@link Tracer} remembers of one thread's call from one report to the next. */
final class OpenCall {
  private static final ThreadLocal<OpenCall> OTHERS = new ThreadLocal<>();

  // The thread that starts the recording mostly makes all calls. Constants spare it the look-up.
  private static final Thread FIRST_THREAD = Thread.currentThread();
  private static final OpenCall FIRST = new OpenCall();

  final Track track = Objects.requireNonNull(Recorder.track());

  /** How many calls are open: the recorded one, and those inside it. */
  int depth;

  // What has been announced for this thread's next blocking call, and its next communicator.
  boolean collective;
  private @Nullable Channel collectiveChannel;
  private int root;
  private long collectiveBytes;
  String creationTag = "";

  // The recorded call. It has a peer if it sends, and a source if it receives or probes.
  String operation = "";
  private @Nullable Channel channel;
  int peer;
  int sendTag;
  int source;
  int tag;
  long room;
  boolean probes;
  boolean matches;
  boolean tests;

  /** Whether the trace knows every request that the open wait is for. */
  boolean allRecorded;

  /** How many calls that the library blocks in are open, and recorded. */
  int blocked;

  private OpenCall() {}

  static OpenCall current() {
    return Thread.currentThread().equals(FIRST_THREAD) ? FIRST : lookUp();
  }

  private static OpenCall lookUp() {
    OpenCall call = OTHERS.get();
    if (call == null) {
      call = new OpenCall();
      OTHERS.set(call);
    }
    return call;
  }

  boolean beginsNested() {
    return depth > 0 && ++depth > 0;
  }

  boolean endsNested() {
    return depth > 0 && --depth > 0;
  }

  /** Begins a call with a message, and returns its channel. */
  @SuppressWarnings("ReferenceEquality") // Skipping an unchanged reference skips G1's barrier.
  Channel begin(String function, Handle comm, int to, int from) {
    Channel on = Channels.of((CommHandle) comm);
    if (channel != on) {
      channel = on;
    }
    if (operation != function) {
      operation = function;
    }
    depth = 1;
    peer = to;
    source = from;
    probes = false;
    tests = false;
    return on;
  }

  /** Notes that the next call that the library blocks in is a collective. */
  void announce(Handle comm, int rootRank, long bytes) {
    Channel on = Channels.of((CommHandle) comm);
    if (!on.equals(collectiveChannel)) {
      collectiveChannel = on;
    }
    collective = true;
    root = rootRank;
    collectiveBytes = bytes;
  }

  void postCollective(String function) {
    collective = false;
    Channel on = Objects.requireNonNull(collectiveChannel);
    track.post(Format.COLLECTIVE, function, on, root, 0, collectiveBytes);
  }

  Channel channel() {
    return Objects.requireNonNull(channel);
  }

  void postProbe() {
    track.post(Format.PROBE | (tests ? Format.TESTED : 0), operation, channel(), source, tag, 0);
  }
}
