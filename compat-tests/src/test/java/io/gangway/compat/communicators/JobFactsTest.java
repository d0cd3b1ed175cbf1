package io.gangway.compat.communicators;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Mpi;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the library says of the host and the time, against what the system says. */
class JobFactsTest {
  @MpiTest
  void theProcessorIsThisHost(Mpi mpi) throws IOException {
    String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    // Open MPI leaves the domain out.
    assertThat(mpi.processorName()).isIn(host, host.replaceFirst("\\..*", ""));
  }

  @MpiTest
  void theClockCountsSeconds(Mpi mpi) throws InterruptedException {
    long before = System.nanoTime();
    double start = mpi.time();
    Thread.sleep(10);
    double passed = mpi.time() - start;
    double most = (System.nanoTime() - before) / 1e9;
    assertThat(passed).isBetween(0.009, most + 0.001);
    assertThat(mpi.timeResolution()).isStrictlyBetween(0.0, passed);
  }
}
