package io.gangway.examples;

import io.gangway.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Sorts keys that are spread over the ranks. The ranks agree on splitters from samples of their
 * keys, and send each key to the rank whose range holds it. Nobody works out a count.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.SampleSort [KEYS_PER_RANK]}</pre>
 */
public final class SampleSort {
  static final Example EXAMPLE =
      new Example(
          "SampleSort",
          (world, values) -> report(world, values[0]),
          new Example.Parameter("KEYS_PER_RANK", 0, 500_000_000, 1_000_000));

  /** More samples even out the ranks' shares. */
  private static final int OVERSAMPLING = 16;

  private SampleSort() {}

  /** Takes the number of random keys on each rank, which is optional. */
  public static void main(String[] args) {
    EXAMPLE.launch(args);
  }

  private static void report(Communicator world, int keysPerRank) {
    long[] keys = new SplittableRandom(world.rank()).longs(keysPerRank, 0, 1L << 40).toArray();
    world.barrier();
    long start = System.nanoTime();
    long[] sorted = sort(world, keys);
    String share =
        sorted.length == 0
            ? "no keys"
            : sorted.length + " keys from " + sorted[0] + " to " + sorted[sorted.length - 1];
    List<String> shares = world.gatherObjects("rank " + world.rank() + ": " + share, 0);
    if (world.rank() == 0) {
      double seconds = (System.nanoTime() - start) / 1e9;
      long total = (long) keysPerRank * world.size();
      System.out.printf(Locale.ROOT, "sorted %d keys in %.3f s%n", total, seconds);
      shares.forEach(System.out::println);
    }
  }

  /** This rank's share of all keys in order; lower ranks get the lower keys. Collective. */
  static long[] sort(Communicator world, long[] keys) {
    long[] own = keys.clone();
    Arrays.sort(own);
    long[] samples = merge(world.allGatherArrays(evenlySpaced(own, OVERSAMPLING * world.size())));
    long[] splitters = evenlySpaced(samples, world.size() - 1);

    List<long[]> buckets = new ArrayList<>();
    int end = 0;
    for (int rank = 0; rank < world.size(); rank++) {
      int start = end;
      while (end < own.length && (rank >= splitters.length || own[end] < splitters[rank])) {
        end++;
      }
      buckets.add(Arrays.copyOfRange(own, start, end));
    }
    return merge(world.allToAllArrays(buckets));
  }

  /** The keys that cut a sorted array into {@code count + 1} equal pieces, if it has any. */
  private static long[] evenlySpaced(long[] sorted, int count) {
    long[] chosen = new long[sorted.length == 0 ? 0 : count];
    Arrays.setAll(chosen, i -> sorted[(int) ((i + 1L) * sorted.length / (count + 1))]);
    return chosen;
  }

  private static long[] merge(List<long[]> runs) {
    // The JDK's sort notices the sorted runs and merges them.
    return runs.stream().flatMapToLong(Arrays::stream).sorted().toArray();
  }
}
