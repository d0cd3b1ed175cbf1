package io.gangway.junit;

/**
 * How a job ended.
 *
 * @param exitCode the launcher's exit code
 * @param stdout what the launcher and all ranks wrote to standard output
 * @param stderr what they wrote to standard error
 */
public record JobResult(int exitCode, String stdout, String stderr) {
  /** Returns standard output followed by standard error. */
  public String output() {
    return stdout + stderr;
  }

  /**
   * Returns this result if the exit code is 0.
   *
   * @throws AssertionError otherwise, showing the job's output
   */
  public JobResult assertSuccess() {
    if (exitCode != 0) {
      throw new AssertionError("The job ended with exit code " + exitCode + ":\n" + output());
    }
    return this;
  }
}
