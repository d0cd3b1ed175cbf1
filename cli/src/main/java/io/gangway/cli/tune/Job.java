package io.gangway.cli.tune;

import io.gangway.cli.tune.TrialReport.Answer;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that can be run under a candidate's settings, and measured. */
interface Job {
  /**
   * Runs the job once.
   *
   * @param questions settings for the job to check against its library
   * @param limitSeconds when to give the run up
   */
  Run run(Candidate candidate, List<Setting> questions, double limitSeconds)
      throws IOException, InterruptedException;

  /**
   * What came of one run.
   *
   * @param seconds the measure
   * @param wallSeconds what the run took of the budget
   * @param failure why there is no measure, or null
   * @param output the end of a failed run's output
   */
  record Run(
      double seconds,
      double wallSeconds,
      String library,
      List<Answer> answers,
      @Nullable String failure,
      String output) {
    static Run failed(double wallSeconds, String failure, String output) {
      return new Run(0, wallSeconds, "", List.of(), failure, output);
    }
  }
}
