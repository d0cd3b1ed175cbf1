package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.rules.Algorithm;
import io.gangway.cli.tune.rules.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Widens the sizes at which algorithms won into rules. */
final class Ranges {
  /** A measurement speaks for sizes within this factor of its own. */
  static final int REACH = 2;

  /** From here on the time goes to moving data, so a winner can be trusted with longer calls. */
  static final long BULK_BYTES = 128 << 10;

  private Ranges() {}

  /**
   * Two winners meet halfway. Beside a size that keeps the default, a winner has only its reach.
   *
   * @param stretch whether the outermost winners get all shorter and longer calls in any case
   */
  static List<Rule> of(
      Collection<Point> measured,
      Map<Point, Algorithm> winners,
      Map<Collective, Long> largest,
      boolean stretch) {
    List<Rule> rules = new ArrayList<>();
    for (Collective collective : Collective.values()) {
      List<Point> points =
          measured.stream().filter(p -> p.collective() == collective).sorted().toList();
      for (int i = 0; i < points.size(); i++) {
        Algorithm winner = winners.get(points.get(i));
        if (winner == null) {
          continue;
        }
        long bytes = points.get(i).bytes();
        long from = stretch ? 0 : bytes / REACH;
        long until = bytes * REACH + 1;
        if (i > 0) {
          long middle = middle(points.get(i - 1).bytes(), bytes);
          from = winners.containsKey(points.get(i - 1)) ? middle : Math.max(from, middle);
        }
        if (i + 1 < points.size()) {
          long middle = middle(bytes, points.get(i + 1).bytes());
          until = winners.containsKey(points.get(i + 1)) ? middle : Math.min(until, middle);
        } else if (stretch
            || (bytes >= BULK_BYTES && largest.getOrDefault(collective, 0L) >= until)) {
          until = Rule.ENDLESS;
        }
        add(rules, new Rule(winner, from, until));
      }
    }
    return rules;
  }

  private static void add(List<Rule> rules, Rule next) {
    Rule last = rules.isEmpty() ? null : rules.get(rules.size() - 1);
    if (last != null && last.algorithm().equals(next.algorithm()) && last.until() == next.from()) {
      rules.set(rules.size() - 1, new Rule(next.algorithm(), last.from(), next.until()));
    } else {
      rules.add(next);
    }
  }

  private static long middle(long below, long above) {
    return Math.round(Math.sqrt((double) below * above));
  }
}
