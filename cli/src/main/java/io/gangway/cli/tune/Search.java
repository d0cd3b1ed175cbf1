package io.gangway.cli.tune;

import io.gangway.cli.tune.Job.Run;
import io.gangway.cli.tune.result.Gain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Races the candidates, halving the field each round; adds to the leader what else helped; and
 * confirms the result on runs that had no part in choosing it.
 */
final class Search {
  /** How many candidates run between two runs of the baseline. */
  private static final int HEAT = 3;

  /** One run says too little to leave a single candidate, or to call one harmless. */
  private static final int FEWEST_ROUNDS = 2;

  private static final Comparator<Entrant> BEST_FIRST =
      Comparator.comparingDouble(Entrant::gain).reversed();

  /** The best candidate, measured on fresh runs, and whether its whole interval is a gain. */
  record Finalist(Candidate candidate, Gain gain, boolean confirmed) {}

  private final Budget budget;
  private final double minimumGain;
  private final List<Entrant> entrants = new ArrayList<>();

  /** A fixed seed lets an interrupted search replay. */
  private final Random order = new Random(1);

  Search(Budget budget, List<Candidate> candidates, double minimumGain) {
    this.budget = budget;
    this.minimumGain = minimumGain;
    candidates.forEach(candidate -> entrants.add(new Entrant(candidate)));
  }

  List<Entrant> entrants() {
    return entrants;
  }

  /** Returns the finalist, unless no candidate looked faster than the baseline. */
  Optional<Finalist> run() throws IOException, InterruptedException {
    if (!budget.allows(3)) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "One run takes %.1f s, so the budget is too short to try and confirm anything. Give"
                  + " --budget %.0fs or more, or tune a shorter run of the job",
              budget.secondsPerRun(),
              Math.ceil(budget.secondsPerRun() * (3 * entrants.size() + 12))));
    }
    Entrant leader = race();
    if (leader == null) {
      return Optional.empty();
    }
    Entrant finalist = combine(leader);
    budget.enter("confirming");
    Gain gain = compare(Candidate.BASELINE, finalist, budget.confirmingPairs());
    return Optional.ofNullable(gain)
        .map(fresh -> new Finalist(finalist.candidate(), fresh, fresh.low() >= minimumGain));
  }

  private @Nullable Entrant race() throws IOException, InterruptedException {
    List<Entrant> field = new ArrayList<>(entrants);
    for (int round = 1; !field.isEmpty(); round++) {
      budget.enter("round " + round + ", " + field.size() + " left");
      if (round > 1) {
        Collections.shuffle(field, order);
      }
      boolean whole = runRound(field);
      field.removeIf(entrant -> entrant.failure() != null || entrant.runs() == 0);
      field.removeIf(entrant -> entrant.runs() >= FEWEST_ROUNDS && entrant.gain() < minimumGain);
      field.sort(BEST_FIRST);
      field = new ArrayList<>(field.subList(0, (field.size() + 1) / 2));
      if (!whole || (field.size() == 1 && round >= FEWEST_ROUNDS)) {
        break;
      }
    }
    return field.isEmpty() || field.get(0).gain() < minimumGain ? null : field.get(0);
  }

  /** Returns false if the budget ended the round early. */
  private boolean runRound(List<Entrant> field) throws IOException, InterruptedException {
    if (!budget.allows(3)) {
      return false;
    }
    double before = budget.run(Candidate.BASELINE).seconds();
    int next = 0;
    while (next < field.size() && budget.allows(2)) {
      Map<Entrant, Double> heat = new LinkedHashMap<>();
      while (next < field.size() && heat.size() < HEAT && budget.allows(2)) {
        Entrant entrant = field.get(next++);
        Run run = budget.run(entrant.candidate());
        if (succeeded(run, entrant)) {
          heat.put(entrant, run.seconds());
        }
      }
      double after = budget.run(Candidate.BASELINE).seconds();
      double baseline = Math.sqrt(before * after);
      heat.forEach((entrant, seconds) -> entrant.score(seconds, baseline));
      before = after;
    }
    return next == field.size();
  }

  /** An addition must beat the leader itself, so that settings do not ride along on its gain. */
  private Entrant combine(Entrant leader) throws IOException, InterruptedException {
    budget.enter("combining");
    List<Entrant> helpful =
        entrants.stream()
            .filter(e -> !e.equals(leader) && e.failure() == null && e.runs() >= FEWEST_ROUNDS)
            .filter(e -> e.leastGain() >= minimumGain)
            .sorted(BEST_FIRST)
            .toList();
    Entrant best = leader;
    for (Entrant addition : helpful) {
      Optional<Candidate> both = best.candidate().with(addition.candidate());
      if (both.isPresent() && budget.allows(2 * Budget.FEWEST_PAIRS)) {
        Entrant combined = new Entrant(both.get());
        Gain gain = compare(best.candidate(), combined, Budget.FEWEST_PAIRS);
        if (gain != null && gain.gain() >= minimumGain && gain.low() > -gain.gain()) {
          best = combined;
        }
      }
    }
    return best;
  }

  /** Runs pairs, each in the other order than the last. Returns null if a run fails. */
  private @Nullable Gain compare(Candidate reference, Entrant entrant, int pairs)
      throws IOException, InterruptedException {
    double[][] seconds = new double[2][pairs];
    for (int turn = 0; turn < 2 * pairs; turn++) {
      int pair = turn / 2;
      int side = (turn + pair) % 2;
      Run run = budget.run(side == 0 ? reference : entrant.candidate());
      if (!succeeded(run, entrant)) {
        if (!entrants.contains(entrant)) {
          entrants.add(entrant); // A combination is listed only for its failure.
        }
        return null;
      }
      seconds[side][pair] = run.seconds();
    }
    return Gain.of(seconds[0], seconds[1]);
  }

  private static boolean succeeded(Run run, Entrant entrant) {
    String failure = run.failure();
    if (failure != null) {
      entrant.fail(failure);
    }
    return failure == null;
  }
}
