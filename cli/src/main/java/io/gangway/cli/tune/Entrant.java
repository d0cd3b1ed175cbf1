package io.gangway.cli.tune;

import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.jspecify.annotations.Nullable;

/** A candidate and how it has fared. */
final class Entrant {
  private final Candidate candidate;

  /** Logarithms of its time over the baseline's beside it. They make drift cancel. */
  private final DescriptiveStatistics scores = new DescriptiveStatistics();

  private @Nullable String failure;

  Entrant(Candidate candidate) {
    this.candidate = candidate;
  }

  Candidate candidate() {
    return candidate;
  }

  void score(double seconds, double baselineSeconds) {
    scores.addValue(Math.log(seconds / baselineSeconds));
  }

  void fail(String reason) {
    failure = reason;
  }

  @Nullable String failure() {
    return failure;
  }

  int runs() {
    return (int) scores.getN();
  }

  /** Returns the share of the baseline's time that it saves. The median ignores a freak run. */
  double gain() {
    return -Math.expm1(scores.getPercentile(50));
  }

  /** Returns the gain of its worst run. */
  double leastGain() {
    return -Math.expm1(scores.getMax());
  }
}
