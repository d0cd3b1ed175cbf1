package io.gangway.internal.trace;

import io.gangway.bridge.TraceCalls;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A communicator as the trace and PERUSE's events know it: an id, members and sequence numbers. */
public final class Channel {
  private static final AtomicInteger IDS = new AtomicInteger();

  final int id = IDS.incrementAndGet();

  /** Runs of world ranks, each as first, stride and count. */
  final int[] group;

  final int[] remoteGroup;

  /** Whether PERUSE reports this communicator's events. Guarded by the gate. */
  boolean watched;

  /** The address of its sequence numbers, which the shim keeps. 0 without a trace. */
  final long counters = Recorder.ON ? Counters.of(this, id) : 0;

  /** Frees a channel's counters once the channel is unreachable. */
  private record Counters(long address) implements Runnable {
    private static final Cleaner CLEANER = Cleaner.create();

    static long of(Channel channel, int id) {
      long address = TraceCalls.newChannel(id);
      CLEANER.register(channel, new Counters(address));
      return address;
    }

    @Override
    public void run() {
      TraceCalls.freeChannel(address);
    }
  }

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
}
