package io.gangway.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.bridge.load.Shims;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs the cross-compiled shims under qemu, on Debian's arm64 JDK and libraries. The launcher is
 * this machine's own build of the same package. qemu keeps this machine's order of memory accesses.
 */
@Tag("slow")
class ArmTest {
  private static final Path QEMU = Path.of("/usr/bin/qemu-aarch64");
  private static final Path SYSTEM =
      Path.of(
          System.getenv()
              .getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"),
          "gangway/arm64");

  @ParameterizedTest
  @CsvSource({"openmpi,libmpi.so.40", "mpich,libmpich.so.12"})
  void twoRanksRunOnArm(String abi, String library, @TempDir Path traces) {
    assumeTrue(
        Files.exists(QEMU) && Files.exists(SYSTEM),
        "needs qemu-user and Debian's arm64 packages, which scripts/test --full gets where it can");
    assumeTrue(
        Shims.class.getResource("/io/gangway/bridge/shims/linux-aarch64/libgangway-" + abi + ".so")
            != null,
        "the build has no such shim for Arm, which takes Debian's cross compiler");
    MpiLauncher launcher =
        MpiLauncher.all().stream()
            .filter(one -> one.path().equals(Path.of("/usr/bin/mpirun." + abi)))
            .findFirst()
            .orElse(null);
    assumeTrue(launcher != null, "Debian's mpirun." + abi + " is not among the launchers");
    String output =
        launcher
            .job()
            .timeLimit(Duration.ofMinutes(3))
            .environment("GANGWAY_LIBMPI", SYSTEM + "/usr/lib/aarch64-linux-gnu/" + library)
            .environment("GANGWAY_TRACE", traces.toString())
            .environment("GANGWAY_TRACE_SIZE", "1m")
            .command(
                2,
                QEMU.toString(),
                "-L",
                SYSTEM.toString(),
                "-cpu",
                "neoverse-n1",
                SYSTEM + "/usr/lib/jvm/java-17-openjdk-arm64/bin/java",
                "-ea",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                ArmJob.class.getName())
            .run()
            .assertSuccess()
            .stdout();
    assertThat(output.lines()).containsExactlyInAnyOrder("rank 0 on aarch64", "rank 1 on aarch64");
    assertThat(traces.toFile().list()).hasSize(2);
  }
}
