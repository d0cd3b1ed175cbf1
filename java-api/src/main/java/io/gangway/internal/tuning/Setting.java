package io.gangway.internal.tuning;

import static io.gangway.internal.quirks.VariableQuirks.MPICH_PREFIX;
import static io.gangway.internal.quirks.VariableQuirks.OPEN_MPI_PREFIX;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One wish for a variable's value, not yet checked against a library.
 *
 * @param name a control variable, or {@code env.NAME}
 * @param value the value as typed
 * @param origin where it was typed, such as {@code job.properties:7}, for messages
 */
public record Setting(String name, String value, String origin) {
  private static final String ENVIRONMENT = "env.";
  private static final String MVAPICH2 = "MV2_";

  /** Linux refuses longer environment strings, so no longer value reaches a C job. */
  private static final int LONGEST_VALUE = 100_000;

  /** A leading zero is left out on purpose: Open MPI reads it as octal, and MPICH as decimal. */
  private static final Pattern INTEGER =
      Pattern.compile("0x(\\p{XDigit}{1,16})|([+-]?(?:0|[1-9]\\d{0,19}))(?: ?([kmg])(?:i?b)?)?");

  /**
   * Checks what can be checked without a library, and gives the name its library's spelling.
   *
   * @throws IllegalArgumentException if no library can take the name or the value
   */
  public static Setting of(String name, String value, String origin) {
    String typed = name.strip();
    boolean environment = typed.regionMatches(true, 0, ENVIRONMENT, 0, ENVIRONMENT.length());
    String bare = environment ? typed.substring(ENVIRONMENT.length()) : typed;
    if (!bare.matches("[A-Za-z_]\\w{0,254}")) {
      String rule = "A name has letters, digits and _, and may start with env.";
      throw new IllegalArgumentException(
          "%s: '%s' is not a variable's name. %s".formatted(origin, typed, rule));
    }
    if (value.length() > LONGEST_VALUE || value.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "%s: the value of %s must be one line of at most %s characters, with no control character"
              .formatted(origin, typed, LONGEST_VALUE));
    }
    // MVAPICH2 reads its own settings straight from the environment.
    if (!environment && bare.regionMatches(true, 0, MVAPICH2, 0, MVAPICH2.length())) {
      return new Setting(ENVIRONMENT + bare.toUpperCase(Locale.ROOT), value, origin);
    }
    return new Setting(environment ? ENVIRONMENT + bare : spell(bare), value, origin);
  }

  /** Returns a variable's name as MPI_T has it, given any spelling that an environment takes. */
  public static String spell(String name) {
    String mpich = name.replaceFirst("(?i)^(MPIR_CVAR|MPIR_PARAM|MPICH|MVP)_", MPICH_PREFIX);
    return mpich.startsWith(MPICH_PREFIX)
        ? mpich.toUpperCase(Locale.ROOT)
        : name.replaceFirst("(?i)^" + OPEN_MPI_PREFIX, "").toLowerCase(Locale.ROOT);
  }

  /** Reads {@code 4096}, {@code 0x1000}, {@code 4k}, {@code 4 KiB}, or a truth value as 1 or 0. */
  public static Optional<BigInteger> integer(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.matches("true|yes|on")) {
      return Optional.of(BigInteger.ONE);
    }
    if (lower.matches("false|no|off")) {
      return Optional.of(BigInteger.ZERO);
    }
    Matcher number = INTEGER.matcher(lower);
    if (!number.matches()) {
      return Optional.empty();
    }
    if (number.group(1) != null) {
      return Optional.of(new BigInteger(number.group(1), 16));
    }
    int power = number.group(3) == null ? 0 : "kmg".indexOf(number.group(3)) + 1;
    return Optional.of(new BigInteger(number.group(2)).shiftLeft(10 * power));
  }

  /** Tells whether this sets an environment variable that MPI_T knows nothing of. */
  public boolean isEnvironment() {
    return name.startsWith(ENVIRONMENT);
  }

  public String environmentName() {
    return name.substring(ENVIRONMENT.length());
  }
}
