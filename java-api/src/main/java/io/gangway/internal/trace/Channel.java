package io.gangway.internal.trace;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A communicator as the trace and PERUSE's events know it: an id, members and sequence numbers. */
public final class Channel {
  private static final int TAG_CLASSES = 64;
  private static final int[] NONE = {};
  private static final AtomicInteger IDS = new AtomicInteger();

  final int id = IDS.incrementAndGet();

  /** Runs of world ranks, each as first, stride and count. */
  final int[] group;

  final int[] remoteGroup;

  /** Whether PERUSE reports this communicator's events. Guarded by the gate. */
  boolean watched;

  // Guarded by the call log's lock. A peer gets its counters with its first message.
  private int[][] counters = {};
  private int collectives;

  /** Takes the members' world ranks, with -1 for a process outside the world. */
  public Channel(int[] members, int[] remoteMembers) {
    group = runs(members);
    remoteGroup = runs(remoteMembers);
  }

  /** A new channel between the same members. */
  public Channel(Channel original) {
    group = original.group;
    remoteGroup = original.remoteGroup;
  }

  static int[] runs(int[] ranks) {
    int[] runs = new int[3 * (ranks.length / 2 + 1)];
    int size = 0;
    int first = 0;
    while (first < ranks.length) {
      int stride = first + 1 < ranks.length ? ranks[first + 1] - ranks[first] : 1;
      int end = first + 1;
      while (end < ranks.length && ranks[end] - ranks[end - 1] == stride) {
        end++;
      }
      runs[size++] = ranks[first];
      runs[size++] = stride;
      runs[size++] = end - first;
      first = end;
    }
    return Arrays.copyOf(runs, size);
  }

  /** Returns a send's sequence number, and moves the next one's on by {@code change}. */
  int countSend(int peer, int tag, int change) {
    int[] counts = countersOf(peer);
    int before = counts[tag & (TAG_CLASSES - 1)];
    counts[tag & (TAG_CLASSES - 1)] = before + change;
    return before;
  }

  int countReceive(int peer, int tag) {
    return countersOf(peer)[TAG_CLASSES + (tag & (TAG_CLASSES - 1))]++;
  }

  int countCollective() {
    return collectives++;
  }

  private int[] countersOf(int peer) {
    if (peer >= counters.length) {
      int known = counters.length;
      counters = Arrays.copyOf(counters, Math.max(peer + 1, 2 * known));
      Arrays.fill(counters, known, counters.length, NONE);
    }
    if (counters[peer].length == 0) {
      counters[peer] = new int[2 * TAG_CLASSES];
    }
    return counters[peer];
  }
}
