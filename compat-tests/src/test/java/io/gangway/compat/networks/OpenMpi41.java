package io.gangway.compat.networks;

import static org.junit.jupiter.api.Assumptions.abort;

import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Files;
import java.time.Duration;

/** Debian's Open MPI 4.1, up to the last version that makes its UCX workers for one thread. */
final class OpenMpi41 {
  private OpenMpi41() {}

  /** A job on that library with a C file preloaded. The test is skipped if there is none. */
  static JobBuilder jobWith(String resource) {
    MpiLauncher launcher =
        MpiLauncher.all().stream()
            .filter(OpenMpi41::suits)
            .findFirst()
            .orElseGet(() -> abort("It needs Debian's Open MPI 4.1.6 or older, with UCX"));
    String preloaded = System.getenv().getOrDefault("LD_PRELOAD", "");
    return launcher
        .job()
        .timeLimit(Duration.ofSeconds(90))
        .environment("LD_PRELOAD", preloaded + " " + CCompiler.sharedLibrary(launcher, resource));
  }

  private static boolean suits(MpiLauncher launcher) {
    return launcher.name().matches("openmpi-4\\.1\\.[1-6]")
        && Files.exists(
            launcher.library().orElseThrow().resolveSibling("openmpi/lib/openmpi3/mca_pml_ucx.so"));
  }
}
