package io.gangway.cli.tune;

import io.gangway.cli.tune.Job.Run;
import io.gangway.cli.tune.TrialReport.Answer;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The candidates that are worth a run, by what the job's first run said of each setting. */
final class Plan {
  private final Run first;
  private final List<Candidate> candidates = new ArrayList<>();
  private final Map<Candidate, String> skipped = new LinkedHashMap<>();

  private Plan(Run first) {
    this.first = first;
  }

  /**
   * Runs the job once, and sorts the candidates by its answers.
   *
   * @throws IllegalArgumentException if the library refuses one of the user's own
   */
  static Plan make(Budget budget, List<Candidate> own, boolean builtIn)
      throws IOException, InterruptedException {
    List<Setting> questions = new ArrayList<>();
    own.forEach(candidate -> questions.addAll(candidate.settings()));
    if (builtIn) {
      BuiltInSpace.all().forEach(candidate -> questions.addAll(candidate.settings()));
    }
    Plan plan = new Plan(budget.firstRun(questions));
    Set<Map<String, String>> seen = new HashSet<>();
    for (Candidate candidate : own) {
      if (seen.add(candidate.values())) {
        plan.add(candidate, true);
      }
    }
    for (Candidate candidate : builtIn ? BuiltInSpace.of(plan.library()) : List.<Candidate>of()) {
      if (seen.add(candidate.values())) {
        plan.add(candidate, false);
      }
    }
    if (plan.candidates.isEmpty()) {
      StringBuilder message = new StringBuilder("There is nothing to try on " + plan.library());
      plan.skipped.forEach((candidate, why) -> message.append("\n  " + candidate + ": " + why));
      throw new IllegalArgumentException(message.toString());
    }
    return plan;
  }

  private void add(Candidate candidate, boolean own) {
    List<Answer> answers = candidate.settings().stream().map(this::answer).toList();
    for (Answer answer : answers) {
      if (answer.verdict() == Verdict.INVALID) {
        if (own) {
          throw new IllegalArgumentException(answer.reason());
        }
        return;
      }
    }
    String useless =
        answers.stream()
            .filter(answer -> answer.verdict() == Verdict.POINTLESS)
            .map(Answer::reason)
            .findFirst()
            .orElse("");
    if (answers.stream().allMatch(answer -> answer.verdict() == Verdict.CURRENT)) {
      skipped.put(candidate, "the job runs so already");
    } else if (!useless.isEmpty()) {
      skipped.put(candidate, useless);
    } else {
      candidates.add(candidate);
    }
  }

  /** Returns what the job said of a setting. */
  Answer answer(Setting setting) {
    return first.answers().stream()
        .filter(answer -> answer.name().equals(setting.name()))
        .filter(answer -> answer.value().equals(setting.value()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "The job's output holds no answer on "
                        + setting.name()
                        + ". Rank 0 must be a Gangway rank; if it is, try again with --restart"));
  }

  String library() {
    return first.library();
  }

  List<Candidate> candidates() {
    return candidates;
  }

  /** Returns the candidates that would change nothing, each with the reason. */
  Map<Candidate, String> skipped() {
    return skipped;
  }
}
