package io.gangway.internal.verify;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Handle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers communicators and windows alike on all their ranks, with no message: by what each was
 * made from, its ranks, and how many such have come before. One with ranks of another job has no
 * context.
 */
final class Contexts {
  private final Map<Handle, Context> known = new WeakHashMap<>();
  private final Map<Long, Long> madeBefore = new HashMap<>();
  private boolean strict = true;

  synchronized @Nullable Context of(@Nullable Handle handle) {
    return known.get(handle);
  }

  /** Adds a new communicator. Hold the gate. */
  void define(CommHandle comm, @Nullable Handle parent, String tag) {
    List<Integer> local = Arrays.stream(comm.worldRanks(false)).boxed().toList();
    List<Integer> peers =
        comm.inter ? Arrays.stream(comm.worldRanks(true)).boxed().toList() : local;
    List<Integer> members =
        comm.inter ? Stream.concat(local.stream(), peers.stream()).toList() : local;
    if (members.stream().allMatch(rank -> rank >= 0)) {
      boolean inherits =
          comm.provenance == Provenance.DERIVED || comm.provenance == Provenance.DUPLICATED;
      Context from = inherits ? of(parent) : null;
      // The two sides of an inter-communicator see its groups in opposite order.
      long kind = mix(mix(from == null ? 0 : from.id(), tag.hashCode()), hash(local) + hash(peers));
      put(comm, next(kind, peers, members, comm.rank()));
    }
  }

  /** The context of what is now being made of all of a communicator's ranks, in their order. */
  @Nullable Context twinOf(@Nullable Handle comm) {
    Context from = of(comm);
    return from == null
        ? null
        : next(mix(from.id(), -1), from.peers(), from.members(), from.index());
  }

  synchronized void put(Handle handle, Context context) {
    known.put(handle, context);
    if (handle instanceof CommHandle comm) {
      comm.strict = strict;
    }
  }

  /** Lets sends return early again, since nobody would report the deadlocks otherwise. */
  synchronized void relax() {
    strict = false;
    for (Handle handle : known.keySet()) {
      if (handle instanceof CommHandle comm) {
        comm.strict = false;
      }
    }
  }

  private synchronized Context next(long kind, List<Integer> peers, List<Integer> all, int index) {
    long id = mix(kind, madeBefore.merge(kind, 1L, Long::sum));
    return new Context(id, peers, all, index, new AtomicLong());
  }

  private static long hash(List<Integer> ranks) {
    long hash = 0;
    for (int rank : ranks) {
      hash = mix(hash, rank);
    }
    return hash;
  }

  private static long mix(long hash, long value) {
    return new SplittableRandom(new SplittableRandom(hash).nextLong() + value).nextLong();
  }
}
