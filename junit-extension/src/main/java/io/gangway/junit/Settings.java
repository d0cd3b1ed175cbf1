package io.gangway.junit;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/** The settings of a test run. Each is a system property or, failing that, a variable. */
final class Settings {
  private Settings() {}

  /** The launchers to test under; none means all that are found. */
  static List<String> launchers() {
    return list("gangway.test.mpirun", ":");
  }

  /** Parts of library names, of which a library must contain one; none means every library. */
  static List<String> only() {
    return list("gangway.test.only", ",");
  }

  /** The rank counts that may run; none means all. */
  static List<Integer> ranks() {
    return counts("gangway.test.ranks");
  }

  /** Arguments for the JVM of every rank. */
  static List<String> jvmArgs() {
    return list("gangway.test.jvmArgs", "\\s+");
  }

  /** How many ranks may be kept alive between tests, if the user has said so. */
  static List<Integer> keptRanks() {
    return counts("gangway.test.keep");
  }

  /** The rank that waits for a debugger, if any. */
  static OptionalInt debuggedRank() {
    String text = String.join(",", list("gangway.test.debug", ","));
    if (!text.matches("\\d{0,6}")) {
      throw new IllegalArgumentException(
          "gangway.test.debug holds \"" + text + "\", but takes the number of one rank, such as 0");
    }
    return text.isEmpty() ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(text));
  }

  private static List<Integer> counts(String property) {
    return list(property, ",").stream().map(text -> count(property, text)).toList();
  }

  private static int count(String property, String text) {
    if (!text.matches("[1-9]\\d{0,5}")) {
      throw new IllegalArgumentException(
          property + " holds \"" + text + "\", which is not a number of ranks");
    }
    return Integer.parseInt(text);
  }

  private static List<String> list(String property, String separator) {
    String variable = property.toUpperCase(Locale.ROOT).replace('.', '_');
    String value = System.getProperty(property, System.getenv().getOrDefault(variable, ""));
    return Arrays.stream(value.split(separator))
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .toList();
  }
}
