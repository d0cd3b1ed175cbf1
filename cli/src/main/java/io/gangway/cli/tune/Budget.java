package io.gangway.cli.tune;

import io.gangway.cli.tune.Job.Run;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the job and keeps account of the time. It reads no clock, so a search can be replayed. */
final class Budget {
  /** Fewer pairs leave Student's t so wide that it confirms hardly any gain. */
  static final int FEWEST_PAIRS = 3;

  private static final int USUAL_PAIRS = 10;
  private static final int MOST_PAIRS = 15;
  private static final double CONFIRMATION_SHARE = 0.35;

  /** A run this much slower than the first is no winner; the seconds allow for a slow launch. */
  private static final double PATIENCE_FACTOR = 3;

  private static final double PATIENCE_SECONDS = 10;

  /** Hears how far the search is. */
  interface Listener {
    void progress(String stage, double usedSeconds);
  }

  private final Job job;
  private final double seconds;
  private final Listener listener;
  private @Nullable Double limitSeconds;
  private String stage = "first run";
  private double used;
  private int runs;
  private double goodSeconds;
  private int goodRuns;

  Budget(Job job, double seconds, @Nullable Double limitSeconds, Listener listener) {
    this.job = job;
    this.seconds = seconds;
    this.limitSeconds = limitSeconds;
    this.listener = listener;
  }

  void enter(String next) {
    stage = next;
  }

  Run run(Candidate candidate) throws IOException, InterruptedException {
    return run(candidate, List.of());
  }

  private Run run(Candidate candidate, List<Setting> questions)
      throws IOException, InterruptedException {
    listener.progress(stage, used);
    Run run = job.run(candidate, questions, limitSeconds == null ? seconds : limitSeconds);
    runs++;
    used += run.wallSeconds();
    if (run.failure() == null) {
      goodRuns++;
      goodSeconds += run.wallSeconds();
      if (limitSeconds == null) {
        limitSeconds = PATIENCE_FACTOR * run.wallSeconds() + PATIENCE_SECONDS;
      }
    } else if (candidate.equals(Candidate.BASELINE)) {
      throw new IllegalStateException(
          "With nothing changed, the job "
              + run.failure()
              + "."
              + (run.output().isEmpty() ? "" : " Its output ended:\n" + run.output())
              + (goodRuns == 0 ? "" : "\nThe same command resumes the search."));
    }
    return run;
  }

  /** Runs the baseline to warm the caches and to ask about the library. */
  Run firstRun(List<Setting> questions) throws IOException, InterruptedException {
    return run(Candidate.BASELINE, questions);
  }

  /** Tells whether so many more runs leave time to confirm a winner. */
  boolean allows(int moreRuns) {
    double pair = 2 * secondsPerRun();
    double reserve =
        Math.max(FEWEST_PAIRS * pair, Math.min(USUAL_PAIRS * pair, CONFIRMATION_SHARE * seconds));
    return used + moreRuns * secondsPerRun() + reserve <= seconds;
  }

  /** Returns the number of confirming pairs. It is fixed beforehand, or the interval would lie. */
  int confirmingPairs() {
    int fit = (int) ((seconds - used) / (2 * secondsPerRun()));
    return Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, fit));
  }

  double secondsPerRun() {
    return goodSeconds / goodRuns;
  }

  double usedSeconds() {
    return used;
  }

  int runs() {
    return runs;
  }
}
