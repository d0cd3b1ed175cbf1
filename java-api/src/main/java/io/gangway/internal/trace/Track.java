package io.gangway.internal.trace;

import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.TraceCalls;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.trace.Definitions.Function;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Records what one thread does. Only that thread may call it, and the thread keeps it alive. These
 * methods leave the work to the shim, where it costs a short job no compiling.
 */
@SuppressWarnings("ReferenceEquality") // Most names are constants, and a channel is one object.
public final class Track {
  // The layout of gw_track in recording.h.
  private static final int BYTES = 128;
  private static final int DEPTH = 4;
  private static final int SINCE = 8;

  final Thread thread = Thread.currentThread();
  final int id;

  private final ByteBuffer state = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder());
  private final long address = MemoryCalls.addressOf(state);
  private final Definitions definitions;

  // Calls of one kind mostly repeat their function, and its look-up would take as long as a record.
  private final Recent sent = new Recent();
  private final Recent received = new Recent();
  private final Recent other = new Recent();

  // The channel that was used last, which this keeps alive while the shim has its counters.
  private @Nullable Channel latest;
  private long latestCounters;

  private final class Recent {
    private String name = "";
    private int id;
    private long synchronousFrom;

    Recent of(String operation) {
      if (name != operation) {
        Function function = definitions.function(operation);
        name = operation;
        id = function.id();
        synchronousFrom = function.synchronousFrom();
      }
      return this;
    }
  }

  Track(int id, Definitions definitions) {
    this.id = id;
    this.definitions = definitions;
    state.putInt(0, id).putLong(SINCE, System.nanoTime());
  }

  /** The sampler reads this and {@link #since} unsynchronised. A stale value costs one sample. */
  boolean isInCall() {
    return state.getInt(DEPTH) > 0;
  }

  /** When the thread last entered or left MPI. */
  long since() {
    return state.getLong(SINCE);
  }

  /** Notes the beginning of a start or a step, which is written when it ends. */
  public void mark() {
    TraceCalls.mark(address);
  }

  /** Begins a call that has no peer. If it has {@code ended}, it began at {@link #mark}. */
  public void call(String operation, boolean ended) {
    Function function = definitions.function(operation);
    int kind = Format.CALL | function.callFlags() | (ended ? Format.ENDS : 0);
    TraceCalls.enter(address, kind, function.id(), 0, 0, 0, 0, 0);
  }

  /**
   * Begins a call with an operation, or adds one to the open call.
   *
   * @return for what has {@link Format#STARTED}, its row of the totals above the id of its open
   *     request
   */
  public long post(int what, String operation, Channel channel, int peer, int tag, long bytes) {
    int type = (byte) what;
    Recent recent = type == Format.SEND ? sent : type == Format.RECEIVE ? received : other;
    Recent function = recent.of(operation);
    return TraceCalls.enter(
        address,
        what | (bytes >= function.synchronousFrom ? Format.SYNCHRONOUS : 0),
        function.id,
        countersOf(channel),
        recorded(peer),
        tag,
        bytes,
        0);
  }

  /** Begins a call that sends and receives. */
  public void exchange(
      String operation,
      Channel channel,
      int peer,
      int sendTag,
      long bytes,
      int source,
      int tag,
      long room) {
    int name = nameOf(operation);
    TraceCalls.exchange(
        address, name, countersOf(channel), peer, sendTag, bytes, recorded(source), tag, room);
  }

  private long countersOf(Channel channel) {
    if (channel != latest) {
      latest = channel;
      latestCounters = channel.counters;
    }
    return latestCounters;
  }

  private static int recorded(int peer) {
    return peer == Ranks.ANY_SOURCE ? Format.WILDCARD : peer;
  }

  /** Posts the receive of a message that a probe has claimed, and returns its request. */
  public int match(boolean inProbe, Channel channel, int peer, int tag, long bytes) {
    int flags = Format.CLAIMED | Format.OUTLIVES | (inProbe ? Format.INSIDE : Format.ENDS);
    return (int) post(Format.RECEIVE | flags, "MPI_Improbe", channel, peer, tag, bytes);
  }

  /** Takes back the sequence number of a failed send to a rank. */
  public void unsend(Channel channel, int peer, int tag) {
    TraceCalls.unsend(address, countersOf(channel), peer, tag);
  }

  /** What {@link #await} knows a function as. */
  public int nameOf(String operation) {
    return other.of(operation).id;
  }

  /** Begins a wait for a request, or adds a request to the open wait. */
  public void await(int name, int flags, int request, long bytes) {
    TraceCalls.enter(address, Format.WAIT | flags, name, 0, 0, 0, bytes, request);
  }

  /** Records a wait that had nothing to wait for. */
  public void awaitNothing(String operation) {
    await(nameOf(operation), Format.ENDS, 0, 0);
  }

  /** Begins a test, and writes nothing yet. */
  public void beginTest(String operation) {
    TraceCalls.test(address, idOf(operation));
  }

  /** Ends a test: as a call if it completed something, and otherwise as a poll. */
  public void endTest() {
    TraceCalls.endTest(address, 0);
  }

  /** Begins a probe that does not wait, and writes nothing yet. */
  public void beginProbe() {
    TraceCalls.test(address, 0);
  }

  /** Counts a probe that found nothing. */
  public void polled(String operation) {
    TraceCalls.endTest(address, idOf(operation));
  }

  /** A file without room for a function's name gives it 0, which here would mean no test. */
  private int idOf(String test) {
    int name = nameOf(test);
    return name == 0 ? Integer.MAX_VALUE : name;
  }

  public void stepped() {
    TraceCalls.stepped(address);
  }

  /**
   * Ends a request that received nothing. If it is {@code empty}, it sent nothing either.
   *
   * @param withLast whether it ended at the same time as the one before, which saves a clock read
   */
  public void complete(boolean withLast, int request, boolean empty) {
    int kind = Format.COMPLETE | (empty ? Format.VOID : 0) | (withLast ? Format.AS_COMPLETED : 0);
    TraceCalls.complete(address, kind, request, 0, 0, 0, 0, 0);
  }

  /** Ends a receive's request, and adds its bytes to the row of the call that posted it. */
  public void complete(
      boolean withLast, int request, int row, Channel channel, int peer, int tag, long bytes) {
    int kind = Format.COMPLETE | Format.STATUS | (withLast ? Format.AS_COMPLETED : 0);
    TraceCalls.complete(address, kind, request, row, countersOf(channel), peer, tag, bytes);
  }

  /** Ends the innermost call, whose operations may have failed. */
  public void leave(boolean failed) {
    TraceCalls.leave(address, Format.RETURN | (failed ? Format.VOID : 0), 0, 0, 0, 0);
  }

  /** Ends the innermost call with the message that it received, or only saw. */
  public void leave(Channel channel, int peer, int tag, long bytes, boolean received) {
    int kind = Format.RETURN | Format.STATUS | (received ? Format.RECEIVED : 0);
    TraceCalls.leave(address, kind, countersOf(channel), peer, tag, bytes);
  }

  /** Ends a wait. If a completion has {@code justEnded} it, the clock need not be read again. */
  public void leaveWait(boolean justEnded) {
    TraceCalls.leave(address, Format.RETURN | (justEnded ? Format.AS_COMPLETED : 0), 0, 0, 0, 0);
  }

  /** Notes that the tracer itself has held this thread, until now. Returns the time. */
  public long paused(long from, String why) {
    int name = definitions.name(why);
    long now = System.nanoTime();
    TraceCalls.note(address, Format.PAUSE, name, from, now);
    return now;
  }

  void region(long time, int type, String name) {
    TraceCalls.note(address, type, definitions.label(name), time, 0);
  }
}
