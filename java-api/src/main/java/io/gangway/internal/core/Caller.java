package io.gangway.internal.core;

import io.gangway.internal.report.Host;
import io.gangway.internal.report.Ranks;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the runtime knows about one thread that calls MPI. Closing it leaves the gate once. */
public final class Caller implements AutoCloseable {
  /** The peer or tag of a call that has none. */
  public static final int NONE = Integer.MIN_VALUE;

  /** Why a thread that runs a reduction is barred. {@link Call#openLocal} still admits it. */
  public static final String IN_REDUCTION =
      "a reduction's lambda runs inside MPI, and may only pack, unpack, reduce locally and read the clock";

  /** Every thread that has called MPI, and some that have since ended. */
  static final Queue<Caller> ALL = new ConcurrentLinkedQueue<>();

  private static final AtomicInteger IDS = new AtomicInteger();
  private static final ThreadLocal<Caller> CURRENT = new ThreadLocal<>();
  private static final int LEAST_SWEEP_INTERVAL = 16;

  /** New threads until ended ones are dropped. It grows with the list, so sweeps stay cheap. */
  private static final AtomicInteger UNTIL_SWEEP = new AtomicInteger(LEAST_SWEEP_INTERVAL);

  /** It is odd, since the gate gives even numbers other meanings. */
  final int id = IDS.incrementAndGet() << 1 | 1;

  final Thread thread = Thread.currentThread();
  private final boolean virtual = Host.isVirtual(thread);

  /** How many times this thread has entered the gate and not yet left. */
  int holds;

  /** Why this thread may not call MPI now, or null. */
  @Nullable String barred;

  private @Nullable String enclosing;

  /** Whether this thread's wait is for work that may be long in coming, so that it naps longer. */
  public boolean idle;

  Waiter waiter = new Waiter(this);
  @Nullable Observer observer;

  // Requests that this thread's blocking calls reuse, so that they do not allocate.
  public @Nullable RequestState spareSend;
  public @Nullable RequestState spareReceive;
  public @Nullable RequestState spareProbe;

  // Other threads read these without synchronisation, which keeps a blocking call free of fences.
  // They only ever sample them for a report, so a stale value costs nothing.
  private boolean blocked;
  private long serial;
  String operation = "";
  private int peer;
  private int tag;
  private long bytes;

  private Caller() {}

  public static Caller current() {
    return Thread.currentThread().equals(First.THREAD) ? First.CALLER : lookUp();
  }

  private static Caller lookUp() {
    Caller caller = CURRENT.get();
    return caller != null ? caller : register();
  }

  /** Most programs call MPI from one thread, and constants spare it the look-up. */
  private static final class First {
    static final Thread THREAD = Thread.currentThread();
    static final Caller CALLER = lookUp();
  }

  private static Caller register() {
    Caller caller = new Caller();
    if (UNTIL_SWEEP.decrementAndGet() == 0) {
      ALL.removeIf(other -> !other.thread.isAlive());
      UNTIL_SWEEP.set(LEAST_SWEEP_INTERVAL + ALL.size());
    }
    ALL.add(caller);
    CURRENT.set(caller);
    return caller;
  }

  @Override
  public void close() {
    Gate.leave(this);
  }

  public boolean isVirtual() {
    return virtual;
  }

  public int holds() {
    return holds;
  }

  /** Makes this thread's MPI calls fail with the reason, or lifts that. Returns the old reason. */
  public @Nullable String bar(@Nullable String reason) {
    String old = barred;
    barred = reason;
    return old;
  }

  /** Notes a call that may block. The peer and tag may be {@link #NONE}, and the size negative. */
  public void block(String operation, int peer, int tag, long bytes) {
    waitFor(operation, peer, tag, bytes);
    serial++;
    blocked = true;
  }

  /** Notes what the blocked call is waiting for now. */
  @SuppressWarnings("ReferenceEquality") // Skipping an unchanged reference skips G1's barrier.
  void waitFor(String operation, int peer, int tag, long bytes) {
    if (this.operation != operation) {
      this.operation = operation;
    }
    this.peer = peer;
    this.tag = tag;
    this.bytes = bytes;
  }

  public void unblock() {
    if (enclosing == null) {
      blocked = false;
    } else {
      block(enclosing, NONE, NONE, -1);
    }
  }

  /** Names the blocked call inside which this thread makes others, or none. Returns the old. */
  public @Nullable String enclose(@Nullable String operation) {
    String old = enclosing;
    enclosing = operation;
    return old;
  }

  /** A number that identifies the call this thread is blocked in, or 0 if there is none. */
  public long blockedCall() {
    return blocked ? serial : 0;
  }

  /** The latest call that could block, with its peer, tag and size. */
  String describeCall() {
    return describe(operation, peer, tag, bytes);
  }

  /** An operation with its peer, tag and size, in words. */
  public static String describe(String operation, int peer, int tag, long bytes) {
    StringJoiner details = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (peer != NONE && peer != Ranks.NO_RANK) {
      String role = tag == NONE ? "root " : "peer ";
      details.add(peer == Ranks.ANY_SOURCE ? "any source" : role + peer);
    }
    if (tag != NONE) {
      details.add(tag == Ranks.ANY_TAG ? "any tag" : "tag " + tag);
    }
    if (bytes >= 0) {
      details.add(bytes + " bytes");
    }
    return operation + details;
  }

  String describeThread() {
    String name = thread.getName();
    return name.isEmpty() ? "a virtual thread" : "thread \"" + name + "\"";
  }
}
