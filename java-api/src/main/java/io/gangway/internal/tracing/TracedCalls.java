package io.gangway.internal.tracing;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Message;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Status;
import io.gangway.internal.core.Completion;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.trace.Channel;
import io.gangway.internal.trace.Recorder;
import io.gangway.internal.trace.Track;
import io.gangway.internal.trace.Track.Post;
import org.jspecify.annotations.Nullable;

/**
 * Records the calls that poll until they are done. Each writes its beginning, makes the plain call
 * with the thread's track covered, and writes its end however that call ends.
 */
public final class TracedCalls {
  public static final String EXCHANGE = "MPI_Sendrecv";

  private static final String RECEIVE = "MPI_Recv";

  private TracedCalls() {}

  public static void send(Communicator comm, Data data, int peer, int tag, SendMode mode) {
    Track track = Recorder.ownTrack();
    comm.checkSend(mode.blockingName, peer, tag);
    Channel channel = Channels.of(comm);
    track.post(
        System.nanoTime(),
        Post.SEND,
        mode.blockingName,
        false,
        false,
        channel,
        peer,
        tag,
        data.bytes);
    track.cover(true);
    try {
      Sends.send(comm, data, peer, tag, mode);
    } catch (RuntimeException | Error e) {
      track.unsend(channel, peer, tag);
      track.fail(System.nanoTime());
      throw e;
    } finally {
      track.cover(false);
    }
    track.leave(System.nanoTime());
  }

  public static Status receive(Communicator comm, Data data, int source, int tag) {
    Track track = Recorder.ownTrack();
    comm.checkReceive(RECEIVE, source, tag);
    Channel channel = Channels.of(comm);
    track.post(
        System.nanoTime(), Post.RECEIVE, RECEIVE, false, false, channel, source, tag, data.bytes);
    track.cover(true);
    Status status;
    try {
      status = Receives.receive(comm, data, source, tag);
    } catch (RuntimeException | Error e) {
      failReceive(track, e, channel, source, tag, data);
      throw e;
    } finally {
      track.cover(false);
    }
    leave(track, channel, status, true);
    return status;
  }

  public static Status exchange(
      Communicator comm, Data out, int peer, int sendTag, Data in, int source, int receiveTag) {
    Track track = Recorder.ownTrack();
    comm.checkReceive(EXCHANGE, source, receiveTag);
    comm.checkSend(EXCHANGE, peer, sendTag);
    Channel channel = Channels.of(comm);
    long room = in.bytes;
    long now = System.nanoTime();
    track.post(now, Post.SEND, EXCHANGE, false, false, channel, peer, sendTag, out.bytes);
    track.post(now, Post.RECEIVE, EXCHANGE, true, false, channel, source, receiveTag, room);
    track.cover(true);
    Status status;
    try {
      status = Receives.exchange(comm, out, peer, sendTag, in, source, receiveTag);
    } catch (RuntimeException | Error e) {
      if (!Tracing.tookMessage(e, source, receiveTag)) {
        track.unsend(channel, peer, sendTag);
      }
      failReceive(track, e, channel, source, receiveTag, in);
      throw e;
    } finally {
      track.cover(false);
    }
    leave(track, channel, status, true);
    return status;
  }

  public static @Nullable Message probe(
      String operation, Communicator comm, int source, int tag, boolean match, boolean wait) {
    Track track = Recorder.ownTrack();
    comm.checkReceive(operation, source, tag);
    Channel channel = Channels.of(comm);
    long began = System.nanoTime();
    if (wait) {
      track.post(began, Post.PROBE, operation, false, false, channel, source, tag, 0);
    }
    track.cover(true);
    Message found;
    try {
      found = Probing.find(operation, comm, source, tag, match, wait);
    } catch (RuntimeException | Error e) {
      if (wait) {
        track.fail(System.nanoTime());
      }
      throw e;
    } finally {
      track.cover(false);
    }
    if (found == null) {
      track.polled(began, operation);
    } else if (wait || !match) {
      if (!wait) {
        track.post(began, Post.PROBE, operation, false, false, channel, source, tag, 0);
      }
      leave(track, channel, found.status(), false);
    }
    return found;
  }

  public static boolean await(Request request, long timeoutNanos, boolean interruptible) {
    Track track = Recorder.ownTrack();
    boolean tests = timeoutNanos == 0;
    if (tests) {
      track.beginTest(System.nanoTime(), "MPI_Test");
    } else {
      track.await(System.nanoTime(), "MPI_Wait", false, false, request.traceId);
    }
    track.cover(true);
    boolean done = false;
    try {
      done = Completion.await(request, timeoutNanos, interruptible);
      return done;
    } finally {
      endWait(track, tests, done && request.traceId != 0);
    }
  }

  public static boolean untilAllDone(Request[] requests, long timeoutNanos, boolean interruptible) {
    Track track = Recorder.ownTrack();
    boolean tests = timeoutNanos == 0;
    if (tests) {
      track.beginTest(System.nanoTime(), "MPI_Testall");
    } else {
      beginWait(track, "MPI_Waitall", requests, false);
    }
    track.cover(true);
    boolean done = false;
    try {
      done = Completion.untilAllDone(requests, timeoutNanos, interruptible);
      return done;
    } finally {
      endWait(track, tests, done && endsWithRecord(requests));
    }
  }

  public static int[] report(Request[] requests, long timeoutNanos, int most) {
    Track track = Recorder.ownTrack();
    // A wait that has a finished request to report returns at once, like a test.
    boolean tests = timeoutNanos == 0 || !mustWaitForAny(requests);
    if (tests) {
      track.beginTest(System.nanoTime(), most == 1 ? "MPI_Testany" : "MPI_Testsome");
    } else {
      beginWait(track, most == 1 ? "MPI_Waitany" : "MPI_Waitsome", requests, true);
    }
    track.cover(true);
    try {
      return Completion.report(requests, timeoutNanos, most);
    } finally {
      endWait(track, tests, false);
    }
  }

  private static boolean mustWaitForAny(Request[] requests) {
    boolean open = false;
    for (Request request : requests) {
      if (request.isDone() && !request.collected) {
        return false;
      }
      open |= !request.isDone();
    }
    return open;
  }

  /** Whether the last of these to finish has certainly left a record with its time. */
  private static boolean endsWithRecord(Request[] requests) {
    for (Request request : requests) {
      if (request.traceId == 0) {
        return false;
      }
    }
    return true;
  }

  private static void beginWait(Track track, String operation, Request[] requests, boolean any) {
    long now = System.nanoTime();
    int open = 0;
    for (Request request : requests) {
      // A null must be refused before the call is open.
      open += request.isDone() ? 0 : 1;
    }
    boolean begun = false;
    for (int i = 0; open > 0 && i < requests.length; i++) {
      if (!requests[i].isDone()) {
        track.await(now, operation, begun, any, requests[i].traceId);
        begun = true;
      }
    }
    if (!begun) {
      track.await(now, operation, false, any, 0);
    }
  }

  private static void endWait(Track track, boolean tests, boolean endsWithRecord) {
    track.cover(false);
    if (tests) {
      track.endTest();
    } else {
      track.leave(endsWithRecord ? track.timeOfLastCompletion() : System.nanoTime());
    }
  }

  private static void leave(Track track, Channel channel, Status status, boolean received) {
    long now = System.nanoTime();
    if (status.source() < 0) {
      track.leave(now);
    } else {
      track.leave(now, channel, status.source(), status.tag(), status.byteSize(), received);
    }
  }

  private static void failReceive(
      Track track, Throwable failure, Channel channel, int source, int tag, Data data) {
    if (Tracing.tookMessage(failure, source, tag)) {
      track.leave(System.nanoTime(), channel, source, tag, data.bytes, true);
    } else {
      track.fail(System.nanoTime());
    }
  }
}
