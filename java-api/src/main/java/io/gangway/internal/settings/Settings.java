package io.gangway.internal.settings;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gangway's settings. The one named {@code progress.interval} comes from the builder, or else the
 * property {@code gangway.progress.interval}, or else {@code GANGWAY_PROGRESS_INTERVAL}.
 */
public final class Settings {
  private static final Map<String, String> FROM_BUILDER = new ConcurrentHashMap<>();
  private static final Set<String> VARIABLES_USED = ConcurrentHashMap.newKeySet();

  private Settings() {}

  /** The environment variables that have given a setting its value so far. */
  public static Set<String> variablesUsed() {
    return Set.copyOf(VARIABLES_USED);
  }

  /** Replaces the values that come from the builder. */
  public static void override(Map<String, String> values) {
    FROM_BUILDER.clear();
    FROM_BUILDER.putAll(values);
  }

  /** The setting's text, or null if it is unset or blank. */
  public static @Nullable String text(String name) {
    String value = FROM_BUILDER.get(name);
    if (value == null) {
      value = System.getProperty("gangway.".concat(name));
    }
    if (value == null || value.isBlank()) {
      value = System.getenv(variable(name));
      if (value != null && !value.isBlank()) {
        VARIABLES_USED.add(variable(name));
      }
    }
    return value == null || value.isBlank() ? null : value.strip();
  }

  /** The constant of the fallback's enum that the setting names, in any letter case. */
  public static <E extends Enum<E>> E choice(String name, E fallback) {
    String value = text(name);
    if (value == null) {
      return fallback;
    }
    E[] choices = fallback.getDeclaringClass().getEnumConstants();
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(value)) {
        return choice;
      }
    }
    throw invalid(name, value, "one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT));
  }

  /** Whether a switch that is off by default is on. Throws if it is neither. */
  public static boolean isOn(String name) {
    String value = text(name);
    if (value == null || value.equalsIgnoreCase("off") || value.equalsIgnoreCase("false")) {
      return false;
    } else if (!saysOn(name)) {
      throw invalid(name, value, "one of [off, on, false, true]");
    }
    return true;
  }

  /** Like {@link #isOn}, for a class's initialiser, which must not throw. */
  public static boolean saysOn(String name) {
    String value = text(name);
    return "on".equalsIgnoreCase(value) || "true".equalsIgnoreCase(value);
  }

  /** A positive duration with its unit, such as {@code 500ms}, in nanoseconds. */
  public static long nanos(String name, long fallback) {
    String value = text(name);
    if (value == null) {
      return fallback;
    }
    long nanos = parseNanos(value);
    if (nanos < 0) {
      throw invalid(name, value, "a positive time with its unit, such as 200us, 500ms, 10s or 2m");
    }
    return nanos;
  }

  /** The nanoseconds in a positive duration with its unit, or -1 for any other text. */
  public static long parseNanos(String value) {
    int split = value.length();
    while (split > 0 && Character.isLetter(value.charAt(split - 1))) {
      split--;
    }
    double unit =
        switch (value.substring(split).toLowerCase(Locale.ROOT)) {
          case "ns" -> 1;
          case "us", "\u00b5s" -> 1e3;
          case "ms" -> 1e6;
          case "s" -> 1e9;
          case "m", "min" -> 60e9;
          case "h" -> 3600e9;
          default -> Double.NaN;
        };
    double nanos = number(value.substring(0, split)) * unit;
    // A century at most, so that adding it to a clock reading cannot overflow.
    return nanos >= 1 ? (long) Math.min(nanos, 3e18) : -1;
  }

  /** A share of a whole, written as {@code 5%} or {@code 0.05}. */
  public static double fraction(String name, double fallback) {
    String value = text(name);
    if (value == null) {
      return fallback;
    }
    double share =
        value.endsWith("%") ? number(value.substring(0, value.length() - 1)) / 100 : number(value);
    if (share > 0 && share <= 1) {
      return share;
    }
    throw invalid(name, value, "a share above 0 and at most 100%, such as 5% or 0.05");
  }

  public static MpiException invalid(String name, String value, String expected) {
    String found = "%s (or gangway.%s) is \"%s\"".formatted(variable(name), name, value);
    return Errors.refuse("Mpi.init", ErrorClass.ARGUMENT, found + ", but must be " + expected);
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String variable(String name) {
    return "GANGWAY_".concat(name.toUpperCase(Locale.ROOT).replace('.', '_'));
  }
}
