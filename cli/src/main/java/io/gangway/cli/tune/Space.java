package io.gangway.cli.tune;

import io.gangway.internal.tuning.Line;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads search spaces. A line such as {@code a = 1 | 2 & b = x} gives two candidates, {@code a = 1
 * & b = x} and {@code a = 2 & b = x}: variables on one line move in step.
 */
final class Space {
  /** Every setting goes to the job in one environment variable, and Linux limits its length. */
  static final int MOST_SETTINGS = 400;

  private Space() {}

  static List<Candidate> parse(List<Line> lines) {
    List<Candidate> candidates = new ArrayList<>();
    int settings = 0;
    for (Line line : lines) {
      for (Candidate candidate : candidates(line)) {
        candidates.add(candidate);
        settings += candidate.settings().size();
      }
      if (settings > MOST_SETTINGS) {
        throw new IllegalArgumentException(
            line.origin() + ": a search space holds at most " + MOST_SETTINGS + " values");
      }
    }
    return candidates;
  }

  private static List<Candidate> candidates(Line line) {
    List<List<Setting>> terms =
        Arrays.stream(line.text().split("&", -1)).map(term -> values(term, line)).toList();
    int count = terms.stream().mapToInt(List::size).max().orElseThrow();
    Set<String> names = new HashSet<>();
    for (List<Setting> term : terms) {
      String name = term.get(0).name();
      if (!names.add(name)) {
        throw new IllegalArgumentException(line.origin() + ": " + name + " is named twice");
      }
      if (term.size() != 1 && term.size() != count) {
        throw new IllegalArgumentException(
            String.format(
                "%s: variables joined by & move in step, so %s needs 1 or %d values, not %d",
                line.origin(), name, count, term.size()));
      }
    }
    List<Candidate> candidates = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int step = i;
      candidates.add(new Candidate(terms.stream().map(t -> t.get(step % t.size())).toList()));
    }
    return candidates;
  }

  private static List<Setting> values(String term, Line line) {
    String[] sides = term.split("[=:]", 2);
    List<String> values =
        sides.length < 2
            ? List.of("")
            : Arrays.stream(sides[1].split("\\|", -1)).map(String::strip).toList();
    if (values.contains("")) {
      throw new IllegalArgumentException(
          line.origin()
              + ": expected 'variable = value | value | ...', but found '"
              + term.strip()
              + "'");
    }
    return values.stream()
        .map(value -> Setting.of(sides[0], Profile.unquote(value), line.origin()))
        .toList();
  }
}
