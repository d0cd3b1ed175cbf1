package io.gangway.cli.tune;

import io.gangway.cli.launch.ProcessTree;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The user's own command. Its arguments go to the operating system as they are. */
record LaunchedJob(List<String> command, String region, boolean percentile) implements Job {
  @Override
  public Run run(Candidate candidate, List<Setting> questions, double limitSeconds)
      throws IOException, InterruptedException {
    // A pipe would need a reader, which would take CPU time from the job that it measures.
    Path output = Files.createTempFile("gangway-tune-", ".log");
    output.toFile().deleteOnExit();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    TrialRequest request = new TrialRequest(region, percentile, candidate.settings(), questions);
    builder.environment().put(TrialProtocol.VARIABLE, request.encode());
    try {
      long start = System.nanoTime();
      String failure;
      try (ProcessTree job = new ProcessTree(builder)) {
        failure = job.await(limitSeconds);
      }
      if (ProcessTree.isExiting()) {
        // The run was ended from outside, which says nothing of its candidate.
        throw new IllegalStateException("Interrupted. The same command resumes the search");
      }
      double wallSeconds = (System.nanoTime() - start) / 1e9;
      return JobOutput.read(output).toRun(failure, wallSeconds, region);
    } finally {
      Files.deleteIfExists(output);
    }
  }
}
