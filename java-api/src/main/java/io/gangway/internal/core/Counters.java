package io.gangway.internal.core;

import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * What this rank has done so far. Writers hold the gate; readers need not, and may see values that
 * are slightly behind.
 */
public final class Counters {
  // What is counted for each peer, of its point-to-point messages.
  public static final int MESSAGES_SENT = 0;
  public static final int BYTES_SENT = 1;
  public static final int MESSAGES_RECEIVED = 2;
  public static final int BYTES_RECEIVED = 3;
  private static final int PER_PEER = 4;

  // The polls of the library by progress steps, and the requests that those completed.
  public static final AtomicLong POLLS = new AtomicLong();
  public static final AtomicLong COMPLETIONS = new AtomicLong();

  /** Time during which some thread was blocked in MPI, as sampled by the engine. */
  public static final AtomicLong BLOCKED_NANOS = new AtomicLong();

  public static final AtomicLong ENGINE_CPU_NANOS = new AtomicLong();

  /** By world rank. The last peer is everyone else. */
  private static long[] traffic = new long[PER_PEER];

  private Counters() {}

  /** A constant spares each message two loads. */
  private static final class Settled {
    static final long[] TRAFFIC = traffic;
  }

  public static void start(int worldSize) {
    traffic = new long[(worldSize + 1) * PER_PEER];
    // Loading that class allocates, which must not fail after a message.
    Objects.requireNonNull(Settled.TRAFFIC);
  }

  /** Forgets the messages so far. */
  public static void reset() {
    Arrays.fill(traffic, 0);
  }

  /** The size of the world. As a peer, it stands for all processes outside the world. */
  public static int peers() {
    return traffic.length / PER_PEER - 1;
  }

  public static void sent(int peer, long bytes) {
    count(peer * PER_PEER + MESSAGES_SENT, bytes);
  }

  public static void received(int peer, long bytes) {
    count(peer * PER_PEER + MESSAGES_RECEIVED, bytes);
  }

  private static void count(int at, long bytes) {
    long[] counts = Settled.TRAFFIC;
    counts[at]++;
    counts[at + 1] += bytes;
  }

  /** One of the counts, for each of the {@link #peers} and then for everyone else. */
  public static long[] traffic(int what) {
    return IntStream.rangeClosed(0, peers()).mapToLong(i -> traffic[i * PER_PEER + what]).toArray();
  }
}
