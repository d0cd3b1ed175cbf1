package io.gangway.internal.tuning;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line that a rank prints for {@code gangway tune}. */
public sealed interface TrialReport {
  /** Launchers may put a rank's label before a line, and the job's own text may precede it. */
  Pattern LINE = Pattern.compile("gangway-trial:([\\w.-]+);");

  /** Returns the record's kind and components, as {@link #parse} reads them. */
  List<String> fields();

  /** Returns the line to print. */
  default String line() {
    return "gangway-trial:" + Fields.pack(fields()) + ";";
  }

  /** Reads a line of the job's output; empty if it holds no whole report. */
  static Optional<TrialReport> parse(String line) {
    Matcher found = LINE.matcher(line);
    if (!found.find()) {
      return Optional.empty();
    }
    try {
      List<String> f = Fields.unpack(found.group(1));
      return Optional.of(
          f.get(0).equals("answer")
              ? new Answer(
                  f.get(1), f.get(2), Verdict.valueOf(f.get(3)), f.get(4), f.get(5), f.get(6))
              : new Measurement(
                  Integer.parseInt(f.get(1)),
                  f.get(2),
                  Long.parseLong(f.get(3)),
                  f.get(4),
                  f.get(5)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException cutByOtherOutput) {
      return Optional.empty();
    }
  }

  /**
   * One rank's result.
   *
   * @param nanos the measure, or -1 if this rank never finished the region
   * @param regions the regions that the rank did mark, for a message
   * @param problem a setting that did not take, or empty
   */
  record Measurement(int rank, String library, long nanos, String regions, String problem)
      implements TrialReport {
    @Override
    public List<String> fields() {
      return List.of("measurement", "" + rank, library, "" + nanos, regions, problem);
    }
  }

  /** Whether a setting is worth a run. */
  enum Verdict {
    /** It would change something. */
    USABLE,
    /** The variable has that value already. */
    CURRENT,
    /** The job does not use the variable, or fixes its value. */
    POINTLESS,
    /** The library has no such variable, or does not allow the value. */
    INVALID
  }

  /** Rank 0's answer on one setting, with the environment line that sets it for a C job. */
  record Answer(
      String name,
      String value,
      Verdict verdict,
      String reason,
      String environmentName,
      String environmentValue)
      implements TrialReport {
    @Override
    public List<String> fields() {
      return List.of(
          "answer", name, value, verdict.name(), reason, environmentName, environmentValue);
    }
  }
}
