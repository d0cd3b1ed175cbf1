package io.gangway.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.Shims;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a machine whose programs are scripts. */
class LauncherSearchTest {
  private final Map<String, String> environment = new HashMap<>();
  private final PrintWriter err = new PrintWriter(new StringWriter());
  @TempDir Path folder;

  @BeforeEach
  void emptyThePath() {
    assumeTrue(Shims.available().containsAll(List.of(Abi.OPEN_MPI, Abi.MPICH)), "needs both shims");
    assumeTrue(
        !Files.exists(Path.of("/usr/lib64/openmpi")) && !Files.exists(Path.of("/usr/lib64/mpich")),
        "Fedora's MPI is found without PATH");
    environment.put("PATH", folder + "/bin:" + folder + "/other/bin");
  }

  private LauncherSearch search() {
    return new LauncherSearch(environment, new Cache(folder.resolve("cache"), folder));
  }

  private Path script(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, "#!/bin/sh\n" + text).toFile().setExecutable(true)).isTrue();
    return file;
  }

  @Test
  void withoutAnMpiItSaysHowToGetOne() {
    assertThatThrownBy(() -> search().find(null))
        .hasMessageContainingAll("No MPI was found", "apt-get install", "--install-mpi");
    assertThatThrownBy(() -> search().findOrInstall(null, err))
        .hasMessageStartingWith("--install-mpi needs micromamba");
  }

  @Test
  void anInstallationCountsOnlyOnceItIsWholeAndIsThenKept() throws Exception {
    String create =
        "echo \"$@\" >\"$0.log\"; mkdir -p \"$5/bin\" \"$5/lib\"; cp \"$0\" \"$5/bin/mpirun.openmpi\";";
    script("bin/micromamba", create + "exit 3");
    assertThatThrownBy(() -> search().findOrInstall(null, err)).hasMessageContaining("status 3");
    assertThatThrownBy(() -> search().find(null)).hasMessageContaining("No MPI was found");

    script("bin/micromamba", create);
    Launcher installed = search().findOrInstall(null, err);
    assertThat(installed.program()).startsWith(folder.resolve("cache/mpi/openmpi"));
    assertThat(folder.resolve("bin/micromamba.log"))
        .content()
        .contains("--override-channels --channel conda-forge openmpi=");
    script("bin/micromamba", "exit 3");
    assertThat(search().findOrInstall(null, err)).isEqualTo(installed);
  }

  @Test
  void aNamedLibraryGetsItsOwnLauncher() throws IOException {
    Path first = script("bin/mpirun.openmpi", "");
    Path second = script("elsewhere/bin/mpirun.mpich", "");
    assertThat(search().find(null).program()).isEqualTo(first);
    environment.put("GANGWAY_LIBMPI", "" + script("elsewhere/lib/libmpi.so.12", ""));
    assertThat(search().find(null)).isEqualTo(new Launcher.Hydra(second.toRealPath()));
  }

  @Test
  void aLinkToHydraIsFollowedToWhereItsDaemonIs() throws IOException {
    Path hydra = script("elsewhere/bin/mpiexec.hydra", "");
    Files.createSymbolicLink(Files.createDirectory(folder.resolve("bin")).resolve("mpirun"), hydra);
    assertThat(search().find(null).program()).isEqualTo(hydra.toRealPath());
  }

  @Test
  void srunIsUsedInAnAllocationIfItHasTheLibrarysInterface() throws IOException {
    Path mpirun = script("other/bin/mpirun.mpich", "");
    Path library = script("other/lib/libmpi.so.12", "").toRealPath();
    Path srun = script("bin/srun", "echo none pmi2 >&2");
    assertThat(search().find(null).program()).isEqualTo(mpirun);
    environment.put("SLURM_JOB_ID", "7");
    assertThat(search().find(null)).isEqualTo(new Launcher.Srun(srun, "pmi2", library));
    assertThat(search().find(mpirun).program()).isEqualTo(mpirun);

    script("other/lib/libmpi.so.12", "libpmix.so.2");
    assertThat(search().find(null).program()).isEqualTo(mpirun);
    script("bin/srun", "echo none pmi2 pmix");
    assertThat(search().find(null)).isEqualTo(new Launcher.Srun(srun, "pmix", library));
  }
}
