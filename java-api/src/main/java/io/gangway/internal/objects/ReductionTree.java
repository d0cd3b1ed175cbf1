package io.gangway.internal.objects;

import io.gangway.SendMode;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.messages.UnreceivedMessages;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a binomial tree that keeps rank order. In each round, neighbouring runs of
 * ranks join: 0 with 1 and 2 with 3, then 0-1 with 2-3, and so on. The root holds the value of its
 * own run, and the first rank that of any other, so the brackets are the same for every root. The
 * messages travel on a duplicate, where no receive of the program can take them.
 */
final class ReductionTree implements AutoCloseable {
  private static final int TAG = 0;

  /** The ranks whose values come here, in the order in which to combine them. */
  final List<Integer> children = new ArrayList<>();

  private final String operation;
  private final CommHandle own;
  private int parent;

  /** Collective. */
  ReductionTree(String operation, CommHandle comm, int root) {
    this.operation = operation;
    int rank = comm.rank();
    for (long width = 1; width < comm.size(); width *= 2) {
      long other = (rank & -width) ^ width;
      if (other < comm.size()) {
        int partner = holder(other, width, root);
        if (holder(rank & (-2 * width), 2 * width, root) != rank) {
          parent = partner;
          break;
        }
        children.add(partner);
      }
    }
    try (Call call = Call.open("MPI_Comm_dup")) {
      own = CommFactory.duplicate(call, comm, null);
    }
  }

  private static int holder(long first, long width, int root) {
    return root >= first && root < first + width ? root : (int) first;
  }

  Bundle receive(int child) {
    long[] header = new long[1];
    Receives.receive(own, Span.of(header), child, TAG);
    Bundle in = new Bundle(operation, header);
    try {
      Receives.receive(own, in.data, child, TAG);
      return in;
    } catch (RuntimeException e) {
      in.close();
      throw e;
    }
  }

  void sendToParent(Bundle out) {
    Sends.send(own, Span.of(out.headers), parent, TAG, SendMode.STANDARD);
    Sends.send(own, out.data, parent, TAG, SendMode.STANDARD);
  }

  @Override
  public void close() {
    UnreceivedMessages.close(own);
  }
}
