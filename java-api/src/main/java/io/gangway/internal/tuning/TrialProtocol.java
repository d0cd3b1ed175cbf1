package io.gangway.internal.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How {@code gangway tune} and a run's ranks talk. The request travels in the environment, and the
 * reports in the job's output, so the ranks need share no file system with the command.
 */
public final class TrialProtocol {
  /** Open MPI forwards only its own variables to other hosts. Hydra and Slurm forward all. */
  public static final String VARIABLE = "OMPI_MCA_gangway_trial";

  /** The source in the origin of the settings that the user did not type. */
  public static final String BUILT_IN = "built-in";

  public static final String FORMAT = "1";
  public static final String MARK = "gangway-trial:";

  private static final Pattern REPORT = Pattern.compile(MARK + "([\\w.-]+);");

  /** Whether a setting is worth a run. */
  public enum Verdict {
    /** It would change something. */
    USABLE,
    /** The variable has that value already. */
    CURRENT,
    /** The job does not use the variable, or fixes its value. */
    POINTLESS,
    /** The library has no such variable, or does not allow the value. */
    INVALID
  }

  private TrialProtocol() {}

  /** Returns a report's line, given its kind and its fields. */
  public static String line(Object... fields) {
    return MARK + pack(fields) + ";";
  }

  /**
   * Returns the fields of the report in a line of output, or none. Launchers may put a rank's label
   * before a line, and the job's own text may precede it.
   */
  public static List<String> fieldsIn(String line) {
    Matcher found = REPORT.matcher(line);
    try {
      return found.find() ? unpack(found.group(1)) : List.of();
    } catch (IllegalArgumentException cutByOtherOutput) {
      return List.of();
    }
  }

  /** Packs texts into one word that launchers, remote shells and locales all leave alone. */
  public static String pack(Object... fields) {
    Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
    return Arrays.stream(fields)
        .map(field -> encoder.encodeToString(field.toString().getBytes(UTF_8)))
        .collect(Collectors.joining("."));
  }

  public static List<String> unpack(String word) {
    return Arrays.stream(word.split("\\.", -1))
        .map(field -> new String(Base64.getUrlDecoder().decode(field), UTF_8))
        .toList();
  }
}
