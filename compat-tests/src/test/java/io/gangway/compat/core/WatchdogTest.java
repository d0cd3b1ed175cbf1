package io.gangway.compat.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a job that hangs says about itself. */
@Tag("slow")
class WatchdogTest {
  private static final String RECEIVE = "MPI_Irecv (peer 0, tag 42, 40 bytes)";
  private static final String BROADCAST = "MPI_Bcast (root 1, 12 bytes)";

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void blockedCallsAreReportedOnceAndAgainOnSigterm(MpiLauncher launcher) {
    JobBuilder builder = launcher.job().environment("GANGWAY_WATCHDOG", "200ms");
    try (RunningJob job = builder.java(2, EndingJobs.class, "blocked").start()) {
      job.awaitOutput("in " + RECEIVE + "; since it began: ");
      job.awaitOutput("in " + BROADCAST + "; since it began: ");
      job.awaitOutput("GANGWAY_THREAD_LEVEL=multiple");
      LockSupport.parkNanos(500_000_000);
      assertThat(job.output())
          .containsOnlyOnce(RECEIVE)
          .containsPattern("\\d+ page faults, \\d+ ms in the collector\\s+at .*blockForEver")
          .containsPattern("\"latecomer\" has waited .* to call MPI_Isend because thread \"main\"");

      // A batch system signals every rank at once.
      List<ProcessHandle> ranks =
          job.processes().stream()
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .toList();
      ranks.forEach(ProcessHandle::destroy);
      JobResult result = job.await();
      assertThat(result.exitCode()).isNotZero();
      assertThat(result.stderr())
          .contains("is blocked in " + RECEIVE, "is blocked in " + BROADCAST)
          .doesNotContain("fatal error has been detected");
    }
  }
}
