package io.gangway.analysis.profile;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Where the time went, from the end of init to the start of finalize. Times are nanoseconds.
 *
 * @param sites most time first
 * @param regions most time first
 * @param complete whether the totals cover the whole run
 */
public record Profile(List<Share> ranks, List<Site> sites, List<Region> regions, boolean complete) {
  /**
   * One rank's time, of which the four parts add up to the whole.
   *
   * @param estimated the part of {@code waiting} that no pair of events shows
   * @param small the frequent calls that move little
   * @param bulk the calls that move much
   */
  public record Share(
      int rank,
      long computing,
      long waiting,
      long transferring,
      long collecting,
      long estimated,
      Load small,
      Load bulk) {
    public long inside() {
      return waiting + transferring;
    }

    public long outside() {
      return computing + collecting;
    }

    public long whole() {
      return inside() + outside();
    }
  }

  /**
   * Calls of one class.
   *
   * @param nanos their time without the waiting
   * @param steady that time without the calls' hiccups either
   */
  public record Load(long calls, long bytes, long nanos, long steady) {
    static final Load NONE = new Load(0, 0, 0, 0);

    Load plus(Load other) {
      return new Load(
          calls + other.calls, bytes + other.bytes, nanos + other.nanos, steady + other.steady);
    }
  }

  /**
   * The calls of one function from one place, summed over the ranks.
   *
   * @param site empty if unknown
   * @param inferred how many got their place from an earlier call that was like them
   * @param doubtful whether that is known to have gone wrong at times
   */
  public record Site(
      String function,
      String site,
      long calls,
      long bytes,
      long nanos,
      long waiting,
      long inferred,
      boolean doubtful,
      Load small,
      Load bulk) {
    Site plus(Site other) {
      return new Site(
          function,
          site,
          calls + other.calls,
          bytes + other.bytes,
          nanos + other.nanos,
          waiting + other.waiting,
          inferred + other.inferred,
          doubtful || other.doubtful,
          small.plus(other.small),
          bulk.plus(other.bulk));
    }
  }

  /** A named region, summed over the ranks. {@code inside} is its time inside MPI. */
  public record Region(String name, long calls, long nanos, long inside) {
    Region plus(Region other) {
      return new Region(name, calls + other.calls, nanos + other.nanos, inside + other.inside);
    }
  }

  /** Returns the length of the run: the longest of any rank. */
  public long length() {
    return most(Share::whole);
  }

  /** Returns the ranks' time inside MPI divided by their whole time. */
  public double mpiShare() {
    return ratio(sum(Share::inside), sum(Share::whole), 0);
  }

  /** Returns the ranks' mean time outside MPI divided by the largest. */
  public double loadBalance() {
    return ratio(sum(Share::outside), ranks.size() * most(Share::outside), 1);
  }

  /** Returns the largest time outside MPI divided by the length of the run. */
  public double communicationEfficiency() {
    return ratio(most(Share::outside), length(), 1);
  }

  /** Returns the ranks' mean time outside MPI divided by the length of the run. */
  public double parallelEfficiency() {
    return loadBalance() * communicationEfficiency();
  }

  /** Returns all ranks, or of more than {@code count} those that computed most and least. */
  public List<Share> extremes(int count) {
    if (ranks.size() <= count) {
      return ranks;
    }
    List<Share> sorted =
        ranks.stream().sorted(Comparator.comparingLong(Share::computing).reversed()).toList();
    return Stream.concat(
            sorted.stream().limit(count / 2), sorted.stream().skip(sorted.size() - count / 2))
        .toList();
  }

  /** Adds a figure up over the ranks. */
  public long sum(ToLongFunction<Share> figure) {
    return ranks.stream().mapToLong(figure).sum();
  }

  /** Returns a figure's largest value on any rank. */
  public long most(ToLongFunction<Share> figure) {
    return ranks.stream().mapToLong(figure).max().orElse(0);
  }

  static double ratio(long part, long whole, double ofNothing) {
    return whole > 0 ? Math.max(0, Math.min(1, (double) part / whole)) : ofNothing;
  }
}
