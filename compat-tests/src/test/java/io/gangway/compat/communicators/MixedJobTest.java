package io.gangway.compat.communicators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class MixedJobTest {
  private static final String PYTHON = "/usr/bin/python3";

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void javaAndCShareAJob(MpiLauncher launcher) {
    String peer = CCompiler.program(launcher, "/c/communicators/peer.c").toString();
    Path profiler =
        CCompiler.sharedLibrary(launcher, "/c/communicators/profiler.c", "-Wl,--as-needed");
    // LD_PRELOAD cannot name a path that has a space, as a checkout's may.
    JobResult result =
        launcher
            .job()
            .directory(profiler.getParent())
            .environment("LD_PRELOAD", "./" + profiler.getFileName())
            .command(1, peer)
            .java(1, MixedJob.class)
            .command(1, peer)
            .run();
    assertThat(result.assertSuccess().stdout())
        .contains("C agrees as rank 0", "Java agrees as rank 1", "C agrees as rank 2")
        .contains("profiling at level 2", "hardware: {hwloc://Core=true, hwloc://Package=false}");
  }

  @Test
  void javaAndPythonShareAJob() throws URISyntaxException {
    // Debian builds its mpi4py for its own Open MPI.
    Optional<MpiLauncher> debians =
        MpiLauncher.all().stream()
            .filter(
                one ->
                    one.family() == MpiLauncher.Family.OPEN_MPI
                        && one.path().startsWith("/usr/bin"))
            .findFirst();
    assumeTrue(debians.isPresent(), "the system's Open MPI is not among the launchers");
    MpiLauncher launcher = debians.orElseThrow();
    assumeTrue(
        Files.isExecutable(Path.of(PYTHON))
            && launcher
                    .job()
                    .withoutLauncher()
                    .command(1, PYTHON, "-c", "import mpi4py")
                    .run()
                    .exitCode()
                == 0,
        "python3-mpi4py is not installed");
    String peer = Path.of(MixedJobTest.class.getResource("/python/peer.py").toURI()).toString();
    JobResult result =
        launcher.job().java(1, MixedJob.class).command(2, PYTHON, "-m", "mpi4py", peer).run();
    assertThat(result.assertSuccess().stdout())
        .contains("Java agrees as rank 0", "Python agrees as rank 1", "Python agrees as rank 2");
  }
}
