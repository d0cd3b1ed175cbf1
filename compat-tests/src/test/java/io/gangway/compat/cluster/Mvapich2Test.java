package io.gangway.compat.cluster;

import static io.gangway.compat.cluster.Commands.concat;
import static io.gangway.compat.cluster.Commands.java;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Mpi;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The loader in an imitation of MVAPICH2 2.3.7, which no package provides: a shell named mpispawn
 * with that daemon's variables, and a layer over MPICH with its file name, version and threads.
 */
@Tag("slow")
class Mvapich2Test {
  @TempDir private Path prefix;
  private MpiLauncher mpich;

  public static final class Report {
    public static void main(String[] args) {
      Mpi.run(
          mpi ->
              System.out.println(
                  Mpi.library() + " in " + Mpi.library().path() + " at " + mpi.threadLevel()));
    }
  }

  @BeforeEach
  void install() throws IOException {
    // The imitation takes a file name that the library below it must not have.
    List<MpiLauncher> found =
        ManyHostsTest.nativeAbis().stream()
            .filter(launcher -> launcher.family() == MpiLauncher.Family.MPICH)
            .filter(launcher -> !launcher.library().orElseThrow().endsWith("libmpi.so.12"))
            .toList();
    assumeTrue(!found.isEmpty(), "needs Debian's MPICH or MVAPICH 4");
    mpich = found.get(0);
    prefix = prefix.toRealPath();
    Files.copy(
        CCompiler.sharedLibrary(mpich, "/c/cluster/mvapich2.c"),
        Files.createDirectory(prefix.resolve("lib")).resolve("libmpi.so.12"));
    Files.copy(
        Path.of("/bin/sh"),
        Files.createDirectory(prefix.resolve("bin")).resolve("mpispawn"),
        StandardCopyOption.COPY_ATTRIBUTES);
  }

  private JobBuilder job(int ranks) {
    List<String> daemon = List.of(prefix + "/bin/mpispawn", "-c", "\"$@\"; exit $?", "sh");
    return mpich
        .job()
        .withoutLauncher()
        .withoutEnvironment("GANGWAY_LIBMPI")
        .environment("MV2_COMM_WORLD_SIZE", "" + ranks)
        .environment("MV2_COMM_WORLD_RANK", "0")
        .command(1, concat(daemon, java("", Report.class)).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "MV2_SHOW_ENV_INFO, 0, nothing, SERIALIZED",
    "MV2_CPU_BINDING_LEVEL, socket, socket, SERIALIZED",
    "MV2_ENABLE_AFFINITY, 1, core, SINGLE"
  })
  void theDaemonsLibraryIsLoadedAndBindsOnlyOnRequest(
      String variable, String value, String bound, String level) {
    JobResult result = job(1).environment(variable, value).run().assertSuccess();
    assertThat(result.stdout())
        .contains(
            "bound to " + bound, "MVAPICH2 2.3.7 in " + prefix + "/lib/libmpi.so.12 at " + level);
    assertThat(result.stderr().contains("grants only SINGLE")).isEqualTo(level.equals("SINGLE"));
  }

  @Test
  void aRankThatDoesNotJoinTheDaemonsJobIsRefused() {
    JobResult result = job(4).run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.stderr()).contains("4 ranks (MV2_COMM_WORLD_SIZE)", prefix + "/bin/mpispawn");
  }
}
