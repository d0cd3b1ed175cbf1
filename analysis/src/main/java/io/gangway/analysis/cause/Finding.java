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
 * @param saving by how much the cure would shorten the run; 0 if it would only make it right
 * @param methods what the late ranks ran meanwhile, most time first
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
    Story story,
    long saving,
    List<Method> methods) {
  /** Creates a finding about a mistake, whose cure is no matter of time. */
  Finding(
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
    this(kind, rank, reason, delay, lost, occurrences, waiters, relays, worst, story, 0, List.of());
  }

  /** One of the program's methods, with its part of the delay by so many samples. */
  public record Method(String name, long nanos, long samples) {}

  /** When it happened, and where in the code. The site and the region are empty if unknown. */
  public record Place(long from, long until, String site, String region) {}

  /** The finding in plain words. {@code cycle} holds a hung job's ranks in waiting order. */
  public record Story(String summary, List<String> evidence, String advice, List<Integer> cycle) {}
}
