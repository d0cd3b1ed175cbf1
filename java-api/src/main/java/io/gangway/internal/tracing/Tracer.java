package io.gangway.internal.tracing;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.MpiException;
import io.gangway.ProgressMode;
import io.gangway.Status;
import io.gangway.TraceMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.DuplicateRequest;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.Payload;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.TraceSettings;
import io.gangway.internal.trace.Track;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records one thread's calls in its track. A call inside a recorded one leaves no record. */
public final class Tracer implements Observer {
  /** Copying so much out of a stage takes longer than reading the clock. */
  private static final long SMALL_BYTES = 4096;

  private static boolean finalizing;

  private final Track track = Objects.requireNonNull(Recorder.track());

  /** How many calls are open: the recorded one, and those inside it. */
  private int open;

  // What has been announced for this thread's next blocking call, and its next communicator.
  private @Nullable Channel collective;
  private int root;
  private long collectiveBytes;
  private String creationTag = "";

  // The recorded call. It has a peer if it sends, and a source if it receives or probes.
  private String operation = "";
  private @Nullable Channel channel;
  private int peer;
  private int sendTag;
  private int source;
  private int tag;
  private long room;
  private boolean probes;
  private boolean matches;
  private boolean tests;

  /** Whether the trace knows every request that the open wait is for. */
  private boolean allRecorded;

  /** How many calls that the library blocks in are open, and recorded. */
  private int blocked;

  /** Whether the clock has been read since the poll whose requests are being completed. */
  private boolean pollIsTimed;

  /** Starts recording. Hold the gate. */
  public static void start(
      TraceSettings settings, CommHandle world, CommHandle self, ProgressMode progress) {
    boolean peruse = settings.mode() != TraceMode.PROFILE && Vendor.load().supports(Feature.PERUSE);
    Recorder.start(settings, world.rank(), world.size(), peruse, progress);
    if (Recorder.track() != null) {
      Channels.watchesAll = peruse;
      Observation.start(Tracer::new);
      Observation.observer().created(world, null);
      Observation.observer().created(self, null);
    }
  }

  /** Begins the one call that stands for the whole shutdown. */
  @Override
  public void finishing() {
    if (open == 0) {
      finalizing = true;
      track.call("MPI_Finalize", false);
      open = 1;
    }
  }

  private boolean beginsNested() {
    open += open > 0 ? 1 : 0;
    return open > 0;
  }

  private boolean endsNested() {
    open = Math.max(0, open - 1);
    return open > 0;
  }

  private void begin(String function, Handle comm, int to, int from) {
    channel = Channels.of((CommHandle) comm);
    open = 1;
    operation = function;
    peer = to;
    source = from;
    probes = false;
    tests = false;
  }

  @Override
  public void sending(String function, Handle comm, int to, int messageTag, Payload data) {
    if (!beginsNested()) {
      ((CommHandle) comm).checkSend(function, to, messageTag);
      begin(function, comm, to, Caller.NONE);
      sendTag = messageTag;
      track.post(Track.SEND, function, channel(), to, messageTag, data.bytes());
    }
  }

  @Override
  public void receiving(String function, Handle comm, int from, int messageTag, Payload data) {
    if (!beginsNested()) {
      ((CommHandle) comm).checkReceive(function, from, messageTag);
      begin(function, comm, Caller.NONE, from);
      alsoReceiving(function, comm, from, messageTag, data);
    }
  }

  @Override
  public void alsoReceiving(String function, Handle comm, int from, int messageTag, Payload data) {
    if (open <= 1) {
      source = from;
      tag = messageTag;
      room = data.bytes();
      int what = Track.RECEIVE | (peer == Caller.NONE ? 0 : Track.INSIDE);
      track.post(what, operation, channel(), from, tag, room);
    }
  }

  @Override
  public void probing(
      String function, Handle comm, int from, int messageTag, boolean match, boolean waits) {
    if (!beginsNested()) {
      ((CommHandle) comm).checkReceive(function, from, messageTag);
      begin(function, comm, Caller.NONE, from);
      tag = messageTag;
      probes = true;
      matches = match;
      tests = !waits;
      if (waits) {
        postProbe();
      } else {
        track.beginProbe();
      }
    }
  }

  private void postProbe() {
    track.post(Track.PROBE | (tests ? Track.TESTED : 0), operation, channel(), source, tag, 0);
  }

  private Channel channel() {
    return Objects.requireNonNull(channel);
  }

  @Override
  public void returned(@Nullable Status status) {
    if (endsNested() || (tests && matches && status != null)) {
      return;
    }
    if (tests && status == null) {
      track.polled(operation);
      return;
    } else if (tests) {
      postProbe();
    }
    if (status == null || status.source() < 0) {
      track.leave(false);
    } else {
      track.leave(channel(), status.source(), status.tag(), status.byteSize(), !probes);
    }
  }

  @Override
  public void failed(Throwable failure) {
    if (endsNested() || tests) {
      return;
    }
    if (!probes && tookMessage(failure, source, tag)) {
      track.leave(channel(), source, tag, room, true);
      return;
    }
    if (peer >= 0) {
      track.unsend(channel(), peer, sendTag);
    }
    track.leave(true);
  }

  /** Whether a receive that failed has used up a message whose source and tag are known. */
  private static boolean tookMessage(@Nullable Throwable failure, int source, int tag) {
    return failure instanceof MpiException e
        && e.errorClass() == ErrorClass.TRUNCATE
        && source >= 0
        && tag >= 0;
  }

  @Override
  public void awaiting(
      String function, List<RequestState> requests, boolean any, long timeoutNanos) {
    if (beginsNested()) {
      return;
    }
    probes = false;
    tests = timeoutNanos == 0 || (any && !mustWait(requests));
    if (tests) {
      track.beginTest(function);
    } else {
      beginWait(function, requests, any ? Track.ANY : 0);
    }
    open = 1;
  }

  private void beginWait(String function, List<RequestState> requests, int any) {
    int flags = any;
    allRecorded = true;
    try {
      for (int i = 0, count = requests.size(); i < count; i++) {
        RequestState request = requests.get(i);
        if (!request.isDone()) {
          track.await(function, flags, request.traceId, request.bytes);
          allRecorded &= request.traceId != 0;
          flags |= Track.INSIDE;
        }
      }
    } catch (RuntimeException e) {
      // A null among the requests must not leave the call open.
      if (flags != any) {
        track.leave(true);
      }
      throw e;
    }
    if (flags == any) {
      track.await(function, any, 0, 0);
      allRecorded = false;
    }
  }

  /** A wait for any that has a finished request to report returns at once, like a test. */
  private static boolean mustWait(List<RequestState> requests) {
    boolean pending = false;
    for (int i = 0; i < requests.size(); i++) {
      RequestState request = requests.get(i);
      if (request.isDone() && !request.collected) {
        return false;
      }
      pending |= !request.isDone();
    }
    return pending;
  }

  @Override
  public void awaited(List<RequestState> requests, boolean allDone) {
    if (endsNested()) {
      return;
    } else if (tests) {
      track.endTest();
      return;
    }
    // The last to finish has left a record with its time, if all are known to the trace.
    track.leaveWait(allDone && allRecorded);
  }

  @Override
  public void awaitedNothing(String function) {
    if (open == 0) {
      track.awaitNothing(function);
    }
  }

  @Override
  public void blocking(String function) {
    if (open > 0) {
      return;
    }
    blocked++;
    if (collective == null) {
      track.call(function, false);
    } else {
      track.post(Track.COLLECTIVE, function, collective, root, 0, collectiveBytes);
      collective = null;
    }
  }

  @Override
  public void unblocked() {
    if (open == 0 && blocked > 0) {
      blocked--;
      track.leave(false);
    }
  }

  @Override
  public void collective(Handle comm, int rootRank, long bytes) {
    if (open == 0) {
      collective = Channels.of((CommHandle) comm);
      root = rootRank;
      collectiveBytes = bytes;
    }
  }

  @Override
  public void starting() {
    track.mark();
  }

  @Override
  public void stepped() {
    track.stepped();
  }

  @Override
  public void started(RequestState request) {
    if (request.traceId != 0) {
      return;
    }
    int what = postedBy(request);
    if (what != 0 && request.communicator instanceof CommHandle comm) {
      int messageTag = request.tag;
      if (what == Track.COLLECTIVE) {
        Channels.plan(request, comm);
        messageTag = 0;
      }
      Channel on = Channels.of(comm);
      String function = request.operation;
      long posted =
          track.post(what | Track.STARTED, function, on, request.peer, messageTag, request.bytes);
      request.traceId = (int) posted;
      request.traceRow = (char) (posted >>> Integer.SIZE);
    } else {
      track.call(request.operation, true);
    }
  }

  /** What the trace knows a request as, or 0 if it has no peer. */
  private static int postedBy(RequestState request) {
    if (request.kind == RequestState.Kind.SEND) {
      return Track.SEND;
    } else if (request.kind == RequestState.Kind.RECEIVE) {
      return Track.RECEIVE;
    }
    boolean collective = request.kind == RequestState.Kind.OTHER && request.tag == Caller.NONE;
    return collective ? Track.COLLECTIVE : 0;
  }

  /** A matched probe counts as the receive of its message, since it fixes which that gets. */
  @Override
  public int matched(Object message, Handle comm, int from, int messageTag, long bytes) {
    return track.match(
        open > 0 && probes && !tests, Channels.of((CommHandle) comm), from, messageTag, bytes);
  }

  @Override
  public void completing(RequestState request, boolean first) {
    pollIsTimed &= !first && request.bytes <= SMALL_BYTES;
    if (request instanceof DuplicateRequest) {
      Channels.expect(request);
    }
  }

  @Override
  public void finished(RequestState request) {
    if (request instanceof DuplicateRequest) {
      Channels.expect(null);
    }
    boolean moved = request.failure() == null && !request.isCancelled();
    // What shutdown cancels stays open in the trace, as the program left it.
    if (request.traceId == 0 || (finalizing && !moved)) {
      return;
    }
    boolean withLast = pollIsTimed && moved;
    pollIsTimed = true;
    if (request.kind == RequestState.Kind.RECEIVE
        && request.communicator instanceof CommHandle comm
        && (moved || tookMessage(request.failure(), request.peer, request.tag))) {
      track.complete(
          withLast,
          request.traceId,
          request.traceRow,
          Channels.of(comm),
          request.peer,
          request.tag,
          request.bytes);
    } else {
      track.complete(withLast, request.traceId, !moved);
    }
  }

  @Override
  public void creatingWith(Object given) {
    creationTag = given.toString();
  }

  @Override
  public void created(Handle comm, @Nullable Handle parent) {
    Channels.created(track, (CommHandle) comm, (CommHandle) parent, creationTag);
    creationTag = "";
  }

  @Override
  public void named(Handle comm, String name) {
    Recorder.name(Channels.of((CommHandle) comm), name);
  }
}
