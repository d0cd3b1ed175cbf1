package io.gangway.internal.tuning;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One wish for a variable's value, not yet checked against a library.
 *
 * @param name a control variable, or {@code env.NAME}
 * @param value the value as typed
 * @param origin where it was typed, such as {@code job.properties:7}, for messages
 */
public record Setting(String name, String value, String origin) {
  static final String ENVIRONMENT = "env.";
  public static final String OPEN_MPI_PREFIX = "OMPI_MCA_";
  public static final String MPICH_PREFIX = "MPIR_CVAR_";

  /** Linux refuses longer environment strings, so no longer value reaches a C job. */
  private static final int LONGEST_VALUE = 100_000;

  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w{0,254}");

  /** The spellings under which the MPICH family reads a variable from the environment. */
  private static final Pattern MPICH_SPELLING =
      Pattern.compile("^(MPIR_CVAR|MPIR_PARAM|MPICH|MVP)_", Pattern.CASE_INSENSITIVE);

  /**
   * Checks what can be checked without a library, and gives the name its library's spelling.
   *
   * @throws IllegalArgumentException if no library can take the name or the value
   */
  public static Setting of(String name, String value, String origin) {
    String typed = name.strip();
    boolean environment = typed.regionMatches(true, 0, ENVIRONMENT, 0, ENVIRONMENT.length());
    String bare = environment ? typed.substring(ENVIRONMENT.length()) : typed;
    if (!VARIABLE.matcher(bare).matches()) {
      throw new IllegalArgumentException(
          origin
              + ": '"
              + typed
              + "' is not a variable's name. A name has letters, digits and _, and may start"
              + " with env.");
    }
    if (value.length() > LONGEST_VALUE || value.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          origin
              + ": the value of "
              + typed
              + " must be one line of at most "
              + LONGEST_VALUE
              + " characters, with no control character");
    }
    return new Setting(environment ? ENVIRONMENT + bare : spell(bare), value, origin);
  }

  /** Returns a variable's name as MPI_T has it, given any spelling that an environment takes. */
  public static String spell(String name) {
    if (MPICH_SPELLING.matcher(name).find()) {
      return MPICH_SPELLING.matcher(name).replaceFirst(MPICH_PREFIX).toUpperCase(Locale.ROOT);
    }
    boolean prefixed = name.regionMatches(true, 0, OPEN_MPI_PREFIX, 0, OPEN_MPI_PREFIX.length());
    return (prefixed ? name.substring(OPEN_MPI_PREFIX.length()) : name).toLowerCase(Locale.ROOT);
  }

  /** Tells whether this sets an environment variable that MPI_T knows nothing of. */
  public boolean isEnvironment() {
    return name.startsWith(ENVIRONMENT);
  }

  /** Returns the environment variable of an {@code env.} setting. */
  public String environmentName() {
    return name.substring(ENVIRONMENT.length());
  }
}
