package io.gangway.internal.tuning;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people type an integer or a truth value. */
public final class Literals {
  /** A leading zero is left out on purpose: Open MPI reads it as octal, and MPICH as decimal. */
  private static final Pattern INTEGER =
      Pattern.compile("0x(\\p{XDigit}{1,16})|([+-]?(?:0|[1-9]\\d{0,19}))(?: ?([kmg])(?:i?b)?)?");

  private Literals() {}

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
}
