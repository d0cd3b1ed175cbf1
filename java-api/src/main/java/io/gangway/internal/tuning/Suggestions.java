package io.gangway.internal.tuning;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds the names that a user may have meant. */
public final class Suggestions {
  private static final int SHOWN = 3;

  private Suggestions() {}

  /** Returns a sentence with the nearest known names, led by a space; empty if none is near. */
  public static String didYouMean(String name, Collection<String> known) {
    String typed = essence(name);
    List<String> nearest =
        known.stream()
            .distinct()
            .map(candidate -> Map.entry(candidate, distance(typed, essence(candidate))))
            .filter(scored -> scored.getValue() <= Math.max(2, typed.length() / 3))
            .sorted(
                Map.Entry.<String, Integer>comparingByValue()
                    .thenComparing(Map.Entry::getKey, Comparator.comparingInt(String::length)))
            .limit(SHOWN)
            .map(Map.Entry::getKey)
            .toList();
    return nearest.isEmpty() ? "" : " Did you mean " + String.join(" or ", nearest) + "?";
  }

  /** The prefix that all of MPICH's names share would make any two of them look alike. */
  private static String essence(String name) {
    return name.toLowerCase(Locale.ROOT).replace("mpir_cvar_", "");
  }

  /** Counts single-letter edits. A name that holds the typed one whole counts as two away. */
  private static int distance(String typed, String known) {
    int[] row = IntStream.rangeClosed(0, known.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == known.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    int edits = row[known.length()];
    return known.contains(typed) ? Math.min(edits, 2) : edits;
  }
}
