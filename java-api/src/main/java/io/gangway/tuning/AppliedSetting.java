package io.gangway.tuning;

/**
 * What came of one setting from the profile or the builder, on this rank.
 *
 * @param name the control variable, or {@code env.NAME}
 * @param value the value that was asked for
 * @param origin where it was asked for, such as {@code job.properties:7}
 * @param outcome whether it took
 * @param reason why not, or empty
 */
public record AppliedSetting(
    String name, String value, String origin, Outcome outcome, String reason) {
  /** Whether a setting took. */
  public enum Outcome {
    /** The library reads it back. */
    VERIFIED,
    /** It is in the environment, where MPI_T cannot confirm that anything read it. */
    UNVERIFIED,
    /** The launcher's command line or the environment gives another value, which wins. */
    OVERRIDDEN,
    /** The library does not use the variable in this job. */
    UNUSED,
    /** The library has another value, or no such variable. */
    NOT_TAKEN
  }
}
