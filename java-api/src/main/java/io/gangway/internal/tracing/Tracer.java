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
import io.gangway.internal.core.Compilation;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.Payload;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.Format;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.TraceSettings;
import io.gangway.internal.trace.Track;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records each thread's calls in its track. A call inside a recorded one leaves no record. */
public final class Tracer implements Observer {
  /** Copying so much out of a stage takes longer than reading the clock. */
  private static final long SMALL_BYTES = 4096;

  // Guarded by the gate.
  private boolean finalizing;

  /** Whether the clock has been read since the poll whose requests are being completed. */
  private boolean pollIsTimed;

  /** Whether the request that finishes next is one of that poll's, and can share its time. */
  private boolean sharesTime;

  private Tracer() {}

  /** Starts recording. Hold the gate. */
  public static void start(
      TraceSettings settings, CommHandle world, CommHandle self, ProgressMode progress) {
    boolean peruse = settings.mode() != TraceMode.PROFILE && Vendor.load().supports(Feature.PERUSE);
    Compilation.inPieces();
    Recorder.start(settings, world.rank(), world.size(), peruse, progress);
    if (Recorder.track() != null) {
      Channels.watchesAll = peruse;
      Observer tracer = new Tracer();
      Observation.share(tracer);
      tracer.created(world, null);
      tracer.created(self, null);
    }
  }

  /** Begins the one call that stands for the whole shutdown. */
  @Override
  public void finishing() {
    OpenCall call = OpenCall.current();
    if (call.depth == 0) {
      finalizing = true;
      call.track.call("MPI_Finalize", false);
      call.depth = 1;
    }
  }

  @Override
  public void sending(String function, Handle comm, int to, int tag, Payload data) {
    OpenCall call = OpenCall.current();
    if (!call.beginsNested()) {
      ((CommHandle) comm).checkSend(function, to, tag);
      Channel on = call.begin(function, comm, to, Caller.NONE);
      call.sendTag = tag;
      call.track.post(Format.SEND, function, on, to, tag, data.bytes());
    }
  }

  @Override
  public void receiving(String function, Handle comm, int from, int tag, Payload room) {
    OpenCall call = OpenCall.current();
    if (!call.beginsNested()) {
      ((CommHandle) comm).checkReceive(function, from, tag);
      Channel on = call.begin(function, comm, Caller.NONE, from);
      call.tag = tag;
      call.room = room.bytes();
      call.track.post(Format.RECEIVE, function, on, from, tag, call.room);
    }
  }

  @Override
  public void exchanging(
      String function,
      Handle comm,
      int to,
      int sendTag,
      Payload data,
      int from,
      int tag,
      Payload room) {
    OpenCall call = OpenCall.current();
    if (!call.beginsNested()) {
      ((CommHandle) comm).checkSend(function, to, sendTag);
      Channel on = call.begin(function, comm, to, from);
      call.sendTag = sendTag;
      call.tag = tag;
      call.room = room.bytes();
      call.track.exchange(function, on, to, sendTag, data.bytes(), from, tag, call.room);
    }
  }

  @Override
  public void probing(
      String function, Handle comm, int from, int tag, boolean match, boolean waits) {
    OpenCall call = OpenCall.current();
    if (!call.beginsNested()) {
      ((CommHandle) comm).checkReceive(function, from, tag);
      call.begin(function, comm, Caller.NONE, from);
      call.tag = tag;
      call.probes = true;
      call.matches = match;
      call.tests = !waits;
      if (waits) {
        call.postProbe();
      } else {
        call.track.beginProbe();
      }
    }
  }

  @Override
  public void returned(@Nullable Status status) {
    OpenCall call = OpenCall.current();
    if (call.endsNested() || (call.tests && call.matches && status != null)) {
      return;
    }
    if (call.tests && status == null) {
      call.track.polled(call.operation);
      return;
    } else if (call.tests) {
      call.postProbe();
    }
    if (status == null || status.source() < 0) {
      call.track.leave(false);
    } else {
      call.track.leave(
          call.channel(), status.source(), status.tag(), status.byteSize(), !call.probes);
    }
  }

  @Override
  public void failed(Throwable failure) {
    OpenCall call = OpenCall.current();
    if (call.endsNested() || call.tests) {
      return;
    }
    if (!call.probes && tookMessage(failure, call.source, call.tag)) {
      call.track.leave(call.channel(), call.source, call.tag, call.room, true);
      return;
    }
    if (call.peer >= 0) {
      call.track.unsend(call.channel(), call.peer, call.sendTag);
    }
    call.track.leave(true);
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
    OpenCall call = OpenCall.current();
    if (call.beginsNested()) {
      return;
    }
    call.probes = false;
    call.tests = timeoutNanos == 0 || (any && !mustWait(requests));
    if (call.tests) {
      call.track.beginTest(function);
    } else {
      int name = call.track.nameOf(function);
      call.allRecorded = beginWait(call.track, name, requests, any ? Format.ANY : 0);
    }
    call.depth = 1;
  }

  /** Returns whether the trace knows every request that the wait is for. */
  private static boolean beginWait(Track track, int name, List<RequestState> requests, int any) {
    int flags = any;
    boolean allRecorded = true;
    try {
      for (int i = 0, count = requests.size(); i < count; i++) {
        RequestState request = requests.get(i);
        if (!request.isDone()) {
          track.await(name, flags, request.traceId, request.bytes);
          allRecorded &= request.traceId != 0;
          flags |= Format.INSIDE;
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
      track.await(name, any, 0, 0);
      return false;
    }
    return allRecorded;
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
  public void awaited(boolean allDone) {
    OpenCall call = OpenCall.current();
    if (call.endsNested()) {
      return;
    } else if (call.tests) {
      call.track.endTest();
      return;
    }
    // The last to finish has left a record with its time, if all are known to the trace.
    call.track.leaveWait(allDone && call.allRecorded);
  }

  @Override
  public void awaitedNothing(String function) {
    OpenCall call = OpenCall.current();
    if (call.depth == 0) {
      call.track.awaitNothing(function);
    }
  }

  @Override
  public void blocking(String function) {
    OpenCall call = OpenCall.current();
    if (call.depth > 0) {
      return;
    }
    call.blocked++;
    if (call.collective) {
      call.postCollective(function);
    } else {
      call.track.call(function, false);
    }
  }

  @Override
  public void unblocked() {
    OpenCall call = OpenCall.current();
    if (call.depth == 0 && call.blocked > 0) {
      call.blocked--;
      call.track.leave(false);
    }
  }

  @Override
  public void collective(Handle comm, int root, long bytes) {
    OpenCall call = OpenCall.current();
    if (call.depth == 0) {
      call.announce(comm, root, bytes);
    }
  }

  @Override
  public void starting() {
    OpenCall.current().track.mark();
  }

  @Override
  public void stepped() {
    OpenCall.current().track.stepped();
  }

  @Override
  public void started(RequestState request) {
    if (request.traceId != 0) {
      return;
    }
    Track track = OpenCall.current().track;
    int what = postedBy(request);
    if (what != 0 && request.communicator instanceof CommHandle comm) {
      int tag = request.tag;
      if (what == Format.COLLECTIVE) {
        Channels.plan(request, comm);
        tag = 0;
      }
      // Most short sends are complete as they start, and so need no second report.
      what |= Format.STARTED | (what == Format.SEND && !request.isListed() ? Format.COMPLETES : 0);
      Channel on = Channels.of(comm);
      long posted = track.post(what, request.operation, on, request.peer, tag, request.bytes);
      request.traceId = (int) posted;
      request.traceRow = (char) (posted >>> Integer.SIZE);
    } else {
      track.call(request.operation, true);
    }
  }

  /** What the trace knows a request as, or 0 if it has no peer. */
  private static int postedBy(RequestState request) {
    if (request.kind == RequestState.Kind.SEND) {
      return Format.SEND;
    } else if (request.kind == RequestState.Kind.RECEIVE) {
      return Format.RECEIVE;
    }
    boolean collective = request.kind == RequestState.Kind.OTHER && request.tag == Caller.NONE;
    return collective ? Format.COLLECTIVE : 0;
  }

  /** A matched probe counts as the receive of its message, since it fixes which that gets. */
  @Override
  public int matched(Object message, Handle comm, int from, int tag, long bytes) {
    OpenCall call = OpenCall.current();
    boolean inProbe = call.depth > 0 && call.probes && !call.tests;
    return call.track.match(inProbe, Channels.of((CommHandle) comm), from, tag, bytes);
  }

  @Override
  public void completing(RequestState request, boolean first) {
    pollIsTimed &= !first && request.bytes <= SMALL_BYTES;
    sharesTime = pollIsTimed;
    if (request instanceof DuplicateRequest) {
      Channels.expect(request);
    }
  }

  @Override
  public void finished(RequestState request) {
    if (request instanceof DuplicateRequest) {
      Channels.expect(null);
    }
    boolean polled = sharesTime;
    sharesTime = false;
    if (request.traceId == 0) {
      return;
    }
    boolean moved = request.failure() == null && !request.isCancelled();
    // What shutdown cancels stays open in the trace, as the program left it.
    if (finalizing && !moved) {
      return;
    }
    boolean withLast = polled && moved;
    pollIsTimed = true;
    Track track = OpenCall.current().track;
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
    OpenCall.current().creationTag = given.toString();
  }

  @Override
  public void created(Handle comm, @Nullable Handle parent) {
    OpenCall call = OpenCall.current();
    Channels.created(call.track, (CommHandle) comm, (CommHandle) parent, call.creationTag);
    call.creationTag = "";
  }

  @Override
  public void named(Handle comm, String name) {
    Recorder.name(Channels.of((CommHandle) comm), name);
  }
}
