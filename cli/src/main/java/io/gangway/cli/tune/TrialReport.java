package io.gangway.cli.tune;

import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.internal.tuning.TrialProtocol.Verdict;
import java.util.List;
import java.util.Optional;

/** A line that a rank prints for {@code gangway tune}. */
sealed interface TrialReport {
  /** Reads a line of the job's output; empty if it holds no whole report. */
  static Optional<TrialReport> parse(String line) {
    List<String> f = TrialProtocol.fieldsIn(line);
    if (f.isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          f.get(0).equals("answer")
              ? new Answer(
                  f.get(1), f.get(2), Verdict.valueOf(f.get(3)), f.get(4), f.get(5), f.get(6))
              : new Measurement(
                  Integer.parseInt(f.get(1)),
                  f.get(2),
                  Long.parseLong(f.get(3)),
                  f.get(4),
                  f.get(5)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException cutByOtherOutput) {
      return Optional.empty();
    }
  }

  /**
   * One rank's result.
   *
   * @param nanos the measure, or -1 if this rank never finished the region
   * @param regions the regions that the rank did mark, for a message
   * @param problem a setting that did not take, or empty
   */
  record Measurement(int rank, String library, long nanos, String regions, String problem)
      implements TrialReport {}

  /** Rank 0's answer on one setting, with the environment line that sets it for a C job. */
  record Answer(
      String name,
      String value,
      Verdict verdict,
      String reason,
      String environmentName,
      String environmentValue)
      implements TrialReport {}
}
