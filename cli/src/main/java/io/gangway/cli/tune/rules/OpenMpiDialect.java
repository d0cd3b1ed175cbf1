package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.rules.RuleSet.RuleFile;
import io.gangway.internal.quirks.VariableQuirks;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The dynamic rules of Open MPI's component {@code tuned}, in the form that 4 and 5 both read. */
record OpenMpiDialect(Site site) implements Dialect {
  private static final String DEFAULT = "0";

  /** What the library's own decisions give the algorithms that form chains. */
  private static final int FAN_OUT = 4;

  @Override
  public List<Algorithm> algorithms(Collective collective) {
    String variable = "coll_tuned_" + collective.word() + "_algorithm";
    return site.choices().getOrDefault(variable, Map.of()).entrySet().stream()
        .filter(choice -> choice.getValue() != 0 && !unsafe(collective).contains(choice.getKey()))
        .filter(choice -> site.ranks() == 2 || !choice.getKey().equals("two_proc"))
        // The plainest have the lowest numbers.
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(choice -> new Algorithm(collective, choice.getKey(), "" + choice.getValue(), 0))
        .toList();
  }

  /**
   * A rule cannot ask about the operation or the types. These reductions combine out of rank order,
   * and these broadcasts cut the data by its items, which ranks may count differently.
   */
  private static Set<String> unsafe(Collective collective) {
    return switch (collective) {
      case ALLREDUCE -> Set.of("ring", "segmented_ring");
      case REDUCE -> Set.of("chain", "pipeline", "binary", "binomial");
      case BCAST -> Set.of("split_binary_tree", "scatter_allgather", "scatter_allgather_ring");
      default -> Set.of();
    };
  }

  /** These two go by the size of what is sent, which is 0 in place. */
  @Override
  public boolean reaches(Collective collective, Form form) {
    return form != Form.IN_PLACE || collective.reduces();
  }

  @Override
  public RuleSet translate(List<Rule> rules) {
    List<Collective> tuned =
        Arrays.stream(Collective.values()).filter(c -> !Rule.of(c, rules).isEmpty()).toList();
    if (tuned.isEmpty()) {
      return RuleSet.NONE;
    }
    StringBuilder text = new StringBuilder(tuned.size() + " # collectives\n");
    Map<Long, String> untouched = Map.of(0L, DEFAULT);
    for (Collective collective : tuned) {
      text.append(number(collective)).append(" # ").append(collective.function()).append('\n');
      // An entry holds from its number of ranks up to the next entry's.
      text.append("3 # numbers of ranks\n");
      append(text, 1, untouched);
      append(text, site.ranks(), steps(collective, rules));
      append(text, site.ranks() + 1, untouched);
    }
    return new RuleSet(
        Map.of(VariableQuirks.DYNAMIC_RULES, "true"),
        List.of(new RuleFile("coll_tuned_dynamic_rules_filename", ".rules", text.toString())));
  }

  /** Returns the algorithm from each size on. The library counts all ranks' parts together. */
  private SortedMap<Long, String> steps(Collective collective, List<Rule> rules) {
    SortedMap<Long, String> steps = new TreeMap<>(Map.of(0L, DEFAULT));
    int parts = collective.parts(site.ranks());
    for (Rule rule : Rule.of(collective, rules)) {
      boolean sized = collective != Collective.BARRIER;
      steps.put(sized ? rule.from() * parts : 0, rule.algorithm().code());
      if (sized && rule.until() != Rule.ENDLESS) {
        steps.put(rule.until() * parts, DEFAULT);
      }
    }
    return steps;
  }

  private static void append(StringBuilder text, int ranks, Map<Long, String> steps) {
    text.append("  ").append(ranks).append(" # ranks or more\n  ").append(steps.size());
    text.append(" # sizes: from bytes, algorithm (0 is the default), fan-out, segment size\n");
    steps.forEach((from, code) -> text.append("    %s %s %s 0\n".formatted(from, code, FAN_OUT)));
  }

  /** As {@code COLLTYPE} in {@code coll_base_functions.h}. */
  private static int number(Collective collective) {
    return switch (collective) {
      case ALLGATHER -> 0;
      case ALLREDUCE -> 2;
      case ALLTOALL -> 3;
      case BARRIER -> 6;
      case BCAST -> 7;
      case REDUCE -> 11;
    };
  }
}
