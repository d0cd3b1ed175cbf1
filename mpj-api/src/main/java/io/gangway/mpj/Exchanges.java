package io.gangway.mpj;

import io.gangway.Communicator;
import io.gangway.SendMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that no library can do, made of messages on a communicator of their own: those of
 * objects, those with the program's own reduction, and those whose receive counts are only bounds.
 */
public final class Exchanges {
  private final Communicator comm;
  private final int rank;
  private final int size;
  private @Nullable Channel hidden;

  Exchanges(Communicator comm) {
    this.comm = comm;
    rank = comm.rank();
    size = comm.size();
  }

  /** Every rank comes here in its first such collective. */
  private Channel channel() {
    if (hidden == null) {
      hidden = new Channel(comm.duplicateAsync().communicator());
    }
    return hidden;
  }

  void close() {
    if (hidden != null) {
      hidden.comm.close();
    }
  }

  /** Sends each rank its part and receives each one's, where the function gives any. */
  public void run(IntFunction<@Nullable Items> out, IntFunction<@Nullable Items> in) {
    Channel channel = channel();
    List<Pending> sends = new ArrayList<>();
    for (int step = 1; step < size; step++) {
      int peer = (rank + step) % size;
      Items part = out.apply(peer);
      if (part != null) {
        // What is received may overwrite it.
        Items kept = part.sizesItself() ? part : part.copy();
        sends.add(channel.startSend(kept, peer, 0, SendMode.STANDARD));
      }
    }
    Items own = out.apply(rank);
    Items room = in.apply(rank);
    if (own != null && room != null) {
      own.copyTo(room);
    }
    for (int step = 1; step < size; step++) {
      int peer = (rank + size - step) % size;
      Items part = in.apply(peer);
      if (part != null) {
        channel.receive(part, peer, 0);
      }
    }
    sends.forEach(Pending::await);
  }

  /** Combines all ranks' items in rank order, as a tree. Rank 0 gets the result. */
  Items reduce(Items own, Reducer.Function function) {
    Channel channel = channel();
    Items sum = own.copy();
    for (int distance = 1; distance < size; distance *= 2) {
      if ((rank & distance) != 0) {
        channel.send(sum, rank - distance, 0, SendMode.STANDARD);
        break;
      } else if (rank + distance < size) {
        Items later = own.copy();
        channel.receive(later, rank + distance, 0);
        function.combine(sum.array, later.array, own.count);
        sum = later;
      }
    }
    return sum;
  }

  /** Combines the items of the ranks up to this one, along a chain. */
  Items scan(Items own, Reducer.Function function) {
    Channel channel = channel();
    Items sum = own.copy();
    if (rank > 0) {
      if (own.sizesItself()) {
        // The function changes its second array's objects, which are still the program's.
        Packing.unpackSized(Packing.pack(own), 0, sum);
      }
      Items earlier = own.copy();
      channel.receive(earlier, rank - 1, 0);
      function.combine(earlier.array, sum.array, own.count);
    }
    if (rank + 1 < size) {
      channel.send(sum, rank + 1, 0, SendMode.STANDARD);
    }
    return sum;
  }
}
