package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.probe.Collective;
import java.util.Comparator;
import java.util.List;

/**
 * An algorithm for a range of sizes. A barrier's rule ignores its range.
 *
 * @param until the first size beyond the range, or {@link #ENDLESS}
 */
public record Rule(Algorithm algorithm, long from, long until) {
  public static final long ENDLESS = Long.MAX_VALUE;

  /** Returns one collective's rules, in the order of their sizes. */
  static List<Rule> of(Collective collective, List<Rule> rules) {
    return rules.stream()
        .filter(rule -> rule.algorithm.collective() == collective)
        .sorted(Comparator.comparingLong(Rule::from))
        .toList();
  }
}
