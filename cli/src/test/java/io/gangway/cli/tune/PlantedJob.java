package io.gangway.cli.tune;

import io.gangway.cli.tune.TrialReport.Answer;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A job with known effects, on a machine that is noisy and grows steadily slower. */
final class PlantedJob implements Job {
  static final double CRASH = -1;
  static final double HANG = -2;

  final List<Map<String, String>> runs = new ArrayList<>();

  private final Map<String, Double> factors;
  private final double noise;
  private final long seed;
  private int interruptedAt = -1;

  /** Each factor, under a key such as "a=1", multiplies the time of the runs that have it. */
  PlantedJob(Map<String, Double> factors, double noise, long seed) {
    this.factors = factors;
    this.noise = noise;
    this.seed = seed;
  }

  void interruptOnceAt(int run) {
    interruptedAt = run;
  }

  @Override
  public Run run(Candidate candidate, List<Setting> questions, double limitSeconds)
      throws InterruptedException {
    if (runs.size() == interruptedAt) {
      interruptedAt = -1;
      throw new InterruptedException();
    }
    runs.add(candidate.values());
    Random random = new Random(new Random(seed * 1000 + runs.size()).nextLong());
    double seconds = (1 + 0.005 * runs.size()) * Math.exp(noise * random.nextGaussian());
    for (Setting setting : candidate.settings()) {
      double factor = factors.getOrDefault(setting.name() + "=" + setting.value(), 1.0);
      if (factor == CRASH) {
        return Run.failed(0.5, "exited with status 139", "");
      }
      if (factor == HANG) {
        return Run.failed(limitSeconds, "timed out", "");
      }
      seconds *= factor;
    }
    List<Answer> answers = questions.stream().map(PlantedJob::answer).toList();
    return new Run(seconds, seconds + 0.5, "MPICH 5.0.2", answers, null, "");
  }

  private static Answer answer(Setting setting) {
    Verdict verdict =
        switch (setting.value()) {
          case "current" -> Verdict.CURRENT;
          case "pointless" -> Verdict.POINTLESS;
          case "invalid" -> Verdict.INVALID;
          default -> Verdict.USABLE;
        };
    String reason = setting.origin() + " is " + setting.value();
    return new Answer(
        setting.name(), setting.value(), verdict, reason, "X_" + setting.name(), setting.value());
  }
}
