package io.gangway.internal.core;

import java.util.concurrent.atomic.AtomicLong;

/**
 * What this rank has done so far. Writers hold the gate; readers need not, and may see values that
 * are slightly behind.
 */
public final class Counters {
  private static final int PER_PEER = 4;
  private static final int SENT = 0;
  private static final int RECEIVED = 2;

  /** Messages and bytes, sent and received, by world rank. The last peer is everyone else. */
  private static long[] traffic = new long[PER_PEER];

  private static final AtomicLong POLLS = new AtomicLong();
  private static final AtomicLong COMPLETIONS = new AtomicLong();
  private static final AtomicLong BLOCKED_NANOS = new AtomicLong();
  private static volatile long engineCpuNanos;

  private Counters() {}

  /** Makes room for a world of this size. */
  public static void start(int worldSize) {
    traffic = new long[(worldSize + 1) * PER_PEER];
  }

  /** The size of the world. As a peer, it stands for all processes outside the world. */
  public static int peers() {
    return traffic.length / PER_PEER - 1;
  }

  /** Counts a point-to-point message to a world rank. */
  public static void sent(int peer, long bytes) {
    count(peer * PER_PEER + SENT, bytes);
  }

  /** Counts a point-to-point message from a world rank. */
  public static void received(int peer, long bytes) {
    count(peer * PER_PEER + RECEIVED, bytes);
  }

  private static void count(int at, long bytes) {
    long[] counts = traffic;
    counts[at]++;
    counts[at + 1] += bytes;
  }

  /** Counts one progress step. */
  static void stepped(int polls, int completions) {
    POLLS.addAndGet(polls);
    COMPLETIONS.addAndGet(completions);
  }

  /** Adds a sample of time that some thread spent blocked in MPI. */
  static void blocked(long nanos) {
    BLOCKED_NANOS.addAndGet(nanos);
  }

  /** Notes the CPU time that the engine's thread has used. */
  static void setEngineCpuNanos(long nanos) {
    engineCpuNanos = nanos;
  }

  /** Point-to-point messages sent to a world rank. */
  public static long messagesSent(int peer) {
    return traffic[peer * PER_PEER + SENT];
  }

  /** Their bytes. */
  public static long bytesSent(int peer) {
    return traffic[peer * PER_PEER + SENT + 1];
  }

  /** Point-to-point messages received from a world rank. */
  public static long messagesReceived(int peer) {
    return traffic[peer * PER_PEER + RECEIVED];
  }

  /** Their bytes. */
  public static long bytesReceived(int peer) {
    return traffic[peer * PER_PEER + RECEIVED + 1];
  }

  /** Polls of the library by progress steps. */
  public static long polls() {
    return POLLS.get();
  }

  /** Requests that progress steps completed. */
  public static long completions() {
    return COMPLETIONS.get();
  }

  /** Time during which some thread was blocked in MPI, as sampled by the engine. */
  public static long blockedNanos() {
    return BLOCKED_NANOS.get();
  }

  /** The CPU time of the engine's thread. */
  public static long engineCpuNanos() {
    return engineCpuNanos;
  }
}
