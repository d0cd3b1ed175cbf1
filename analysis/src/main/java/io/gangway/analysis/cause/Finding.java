package io.gangway.analysis.cause;

import java.util.BitSet;
import java.util.List;

/**
 * One cause of lost time. Times are nanoseconds.
 *
 * @param rank the rank at fault
 * @param delay how long it held others up, each moment counted once
 * @param lost the waits that followed from it, summed over the ranks
 * @param occurrences how often it happened
 * @param relays the waiters that passed the delay on
 * @param worst the longest occurrence
 */
public record Finding(
    Kind kind,
    int rank,
    Reason reason,
    long delay,
    long lost,
    long occurrences,
    BitSet waiters,
    BitSet relays,
    Place worst,
    Story story) {
  /** When it happened, and where in the code. The site and the region are empty if unknown. */
  public record Place(long from, long until, String site, String region) {}

  /** The finding in plain words. {@code cycle} holds a hung job's ranks in waiting order. */
  public record Story(String summary, List<String> evidence, String advice, List<Integer> cycle) {}
}
