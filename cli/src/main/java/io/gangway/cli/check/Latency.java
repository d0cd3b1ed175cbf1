package io.gangway.cli.check;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The median time of an operation.
 *
 * @param operation {@code message}, which is half a round trip from rank 0, or {@code all-reduce}
 */
record Latency(
    String operation,
    int bytes,
    @Nullable Integer peer,
    @Nullable Boolean sameHost,
    double microseconds) {

  private static final long NANOS_EACH = 400_000_000;
  private static final int SMALL = 8;
  private static final int LARGE = 1 << 20;
  private static final int MORE = 1;
  private static final int LAST = 2;

  /** Times messages to a rank on rank 0's host and to one on another. Rank 0 has the results. */
  static List<Latency> measure(Communicator comm, List<String> hosts) throws Check.Skipped {
    if (comm.size() == 1) {
      throw new Check.Skipped("there is only one rank");
    }
    List<Latency> times = new ArrayList<>();
    for (boolean near : new boolean[] {true, false}) {
      IntStream.range(1, comm.size())
          .filter(rank -> hosts.get(rank).equals(hosts.get(0)) == near)
          .findFirst()
          .ifPresent(
              peer -> {
                for (int bytes : new int[] {SMALL, LARGE}) {
                  times.add(new Latency("message", bytes, peer, near, pingPong(comm, peer, bytes)));
                }
              });
    }
    comm.barrier();
    double all = median(10, last -> comm.allReduce(last ? 1L : 0L, Op.MAX) == 0);
    times.add(new Latency("all-reduce", SMALL, null, null, all));
    return times;
  }

  private static double pingPong(Communicator comm, int peer, int bytes) {
    Data data = Data.allocate(Datatype.BYTE, bytes);
    if (comm.rank() == 0) {
      Predicate<Boolean> roundTrip =
          last -> {
            comm.send(data, peer, last ? LAST : MORE);
            comm.receive(data, peer, MORE);
            return !last;
          };
      return median(bytes == SMALL ? 10 : 1, roundTrip) / 2;
    }
    for (boolean more = comm.rank() == peer; more; ) {
      more = comm.receive(data, 0, Communicator.ANY_TAG).tag() == MORE;
      comm.send(data, 0, MORE);
    }
    return 0;
  }

  /**
   * Repeats a step, which is told whether time is up and answers whether to go on. Batches spread
   * the cost of reading the clock, and the median hides those before the JIT compiler's work.
   */
  private static double median(int batch, Predicate<Boolean> step) {
    List<Long> nanos = new ArrayList<>();
    long start = System.nanoTime();
    boolean more = true;
    while (more) {
      long before = System.nanoTime();
      for (int i = 1; i <= batch; i++) {
        more = step.test(i == batch && before - start > NANOS_EACH);
      }
      nanos.add(System.nanoTime() - before);
    }
    Collections.sort(nanos);
    return Math.round((double) nanos.get(nanos.size() / 2) / batch) / 1000.0;
  }

  String line() {
    String what =
        peer == null
            ? "All-reduce of " + bytes + " bytes"
            : "%d bytes to rank %d, on %s host"
                .formatted(bytes, peer, Boolean.TRUE.equals(sameHost) ? "this" : "another");
    String rate =
        bytes == LARGE ? String.format(Locale.ROOT, ", %.0f MB/s", bytes / microseconds) : "";
    return String.format(Locale.ROOT, "%s: %.2f us%s", what, microseconds, rate);
  }
}
