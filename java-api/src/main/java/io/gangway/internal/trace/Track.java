package io.gangway.internal.trace;

import static io.gangway.internal.trace.Format.pair;

import io.gangway.internal.report.Ranks;
import io.gangway.internal.trace.Definitions.Function;
import org.jspecify.annotations.Nullable;

/** Records what one thread does. Only that thread may call it. */
public final class Track {
  private static final long POLL_GAP_NANOS = 1_000_000;
  private static final long STEP_GAP_NANOS = 20_000_000;

  /** What a call can post, in the order of the record types. */
  public enum Post {
    SEND,
    RECEIVE,
    PROBE,
    COLLECTIVE
  }

  final Thread thread = Thread.currentThread();
  final int id;

  private final CallLog log;
  private final Definitions definitions;
  private final Sites sites;

  // The sampler reads these two without synchronisation. A stale value costs it one sample.
  /** How many calls are open. */
  int depth;

  /** When the thread last entered or left MPI. */
  long since = System.nanoTime();

  /** How many calls were open in the probe that is waiting, or 0 if none is. */
  private int probeDepth;

  /** How long the thread was outside MPI before its open call. */
  private long gap;

  /** The test in progress, which becomes a call only if it completes something. */
  private @Nullable String test;

  private long testBegan;
  private long completedAt;
  private long recordsAtCompletion = -1;

  Track(int id, CallLog log, Definitions definitions, Sites sites) {
    this.id = id;
    this.log = log;
    this.definitions = definitions;
    this.sites = sites;
  }

  public boolean isInCall() {
    return depth > 0;
  }

  /** Begins a call that has no peer. */
  public void call(long time, String operation) {
    Function function = definitions.function(operation);
    enter(time);
    add(time, Format.CALL | function.callFlags(), function.id(), 0, 0);
  }

  /**
   * Begins a call with an operation, or adds one to the open call.
   *
   * @param outlives whether the operation goes on after the call
   * @return the id of its request, or 0 if it has none
   */
  public int post(
      long time,
      Post post,
      String operation,
      boolean inside,
      boolean outlives,
      Channel channel,
      int peer,
      int tag,
      long bytes) {
    Function function = definitions.function(operation);
    int flags = bytes >= function.synchronousFrom() ? Format.SYNCHRONOUS : 0;
    if (inside) {
      flags |= Format.INSIDE;
    } else {
      enter(time);
      probeDepth = post == Post.PROBE ? depth : probeDepth;
    }
    try (CallLog held = log.lock()) {
      int request = outlives ? held.newRequest() : 0;
      int sequence = 0;
      if (post == Post.SEND && peer >= 0) {
        sequence = channel.countSend(peer, tag, 1);
      } else if (post == Post.COLLECTIVE) {
        sequence = channel.countCollective();
      }
      int rank = peer == Ranks.ANY_SOURCE ? Format.WILDCARD : Math.max(peer, Format.NO_RANK);
      long head = Format.head((Format.FIRST_POST + post.ordinal()) | flags, id, function.id());
      long envelope = pair(rank, Math.max(tag, Format.WILDCARD));
      held.add(
          time, head, pair(channel.id, request), envelope, Math.max(0, bytes), pair(sequence, 0));
      return request;
    }
  }

  /** Posts the receive of a message that a probe has claimed, and returns its request. */
  public int match(Channel channel, int peer, int tag, long bytes) {
    long now = System.nanoTime();
    boolean inside = probeDepth > 0;
    int request = post(now, Post.RECEIVE, "MPI_Improbe", inside, true, channel, peer, tag, bytes);
    if (!inside) {
      leave(now);
    }
    return request;
  }

  /** Takes back the sequence number of a failed send to a rank. */
  public void unsend(Channel channel, int peer, int tag) {
    try (CallLog unused = log.lock()) {
      channel.countSend(peer, tag, -1);
    }
  }

  /** Begins a wait for a request, or adds a request to the open wait. */
  public void await(long time, String operation, boolean inside, boolean any, int request) {
    if (!inside) {
      enter(time);
    }
    int flags = (inside ? Format.INSIDE : 0) | (any ? Format.ANY : 0);
    add(time, Format.WAIT | flags, definitions.function(operation).id(), request, 0);
  }

  /** Begins a test, and writes nothing yet. */
  public void beginTest(long time, String operation) {
    test = operation;
    testBegan = time;
  }

  /** Ends a test: as a call if it completed something, and otherwise as a poll. */
  public void endTest() {
    String fruitless = test;
    test = null;
    if (fruitless == null) {
      leave(timeOfLastCompletion());
    } else {
      polled(testBegan, fruitless);
    }
  }

  /** Counts a test or probe that found nothing. */
  public void polled(long began, String operation) {
    long now = System.nanoTime();
    if (depth == 0) {
      since = now;
    }
    int name = definitions.function(operation).id();
    repeat(Format.head(Format.POLLS, id, name), began, now, POLL_GAP_NANOS);
  }

  public void stepped(long began) {
    repeat(Format.head(Format.ENGINE, id, 0), began, System.nanoTime(), STEP_GAP_NANOS);
  }

  /** Ends a request that received nothing. If it is {@code empty}, it sent nothing either. */
  public void complete(long time, int request, boolean empty) {
    openTest(request);
    completedAt = time;
    recordsAtCompletion = add(time, Format.COMPLETE | (empty ? Format.VOID : 0), 0, request, 0);
  }

  /** Ends a receive's request. */
  public void complete(long time, int request, Channel channel, int peer, int tag, long bytes) {
    openTest(request);
    completedAt = time;
    long head = Format.head(Format.COMPLETE | Format.STATUS, id, 0);
    try (CallLog held = log.lock()) {
      long sequence = pair(channel.countReceive(peer, tag), 0);
      recordsAtCompletion =
          held.add(time, head, pair(channel.id, request), pair(peer, tag), bytes, sequence);
    }
  }

  /** The time at which a wait succeeded. It saves a clock read if nothing has happened since. */
  public long timeOfLastCompletion() {
    return recordsAtCompletion == log.count() ? completedAt : System.nanoTime();
  }

  public void leave(long time) {
    leave(time, false);
  }

  /** Ends the innermost call, whose operations may have failed. */
  public void leave(long time, boolean failed) {
    boolean walks = exit(time);
    add(time, Format.RETURN | (failed ? Format.VOID : 0), 0, 0, walks ? sites.of(thread) : 0);
    if (walks) {
      walked(time);
    }
  }

  /** Ends the innermost call with the message that it received, or only saw. */
  public void leave(long time, Channel channel, int peer, int tag, long bytes, boolean received) {
    boolean walks = exit(time);
    int site = walks ? sites.of(thread) : 0;
    long head = Format.head(Format.RETURN | Format.STATUS, id, 0);
    try (CallLog held = log.lock()) {
      int sequence = received ? channel.countReceive(peer, tag) : 0;
      held.add(time, head, pair(channel.id, 0), pair(peer, tag), bytes, pair(sequence, site));
    }
    if (walks) {
      walked(time);
    }
  }

  /** Notes that the tracer itself has held this thread, until now. Returns the time. */
  public long paused(long from, String why) {
    int name = definitions.name(why);
    long now = System.nanoTime();
    try (CallLog held = log.lock()) {
      held.add(from, Format.head(Format.PAUSE, id, name), 0, 0, now, 0);
    }
    return now;
  }

  void region(long time, int type, String name) {
    add(time, type, definitions.label(name), 0, 0);
  }

  private void openTest(int request) {
    String operation = test;
    if (operation != null) {
      test = null;
      await(testBegan, operation, false, false, request);
    }
  }

  private void enter(long time) {
    if (depth++ == 0) {
      gap = time - since;
      since = time;
    }
  }

  /** Counts a call out, and tells whether it should get a site. */
  private boolean exit(long time) {
    probeDepth = depth == probeDepth ? 0 : probeDepth;
    if (--depth > 0) {
      return false;
    }
    long delay = Math.max(gap, time - since);
    since = time;
    return delay >= Sites.SLOW_NANOS && sites.isWorthWalking(delay, time);
  }

  private void walked(long from) {
    since = paused(from, "finding a call site");
    sites.walked(from, since);
  }

  private long add(long time, int type, int name, int request, int site) {
    try (CallLog held = log.lock()) {
      return held.add(time, Format.head(type, id, name), pair(0, request), 0, 0, pair(0, site));
    }
  }

  private void repeat(long head, long from, long until, long longestGap) {
    try (CallLog held = log.lock()) {
      held.addRepeated(head, from, until, longestGap);
    }
  }
}
