package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibrarySearchTest {
  private FakeMachine machine;

  @BeforeEach
  void install(@TempDir Path root) throws IOException {
    machine = new FakeMachine(root);
    machine.debian();
    machine.files("mpich/bin/mpicc", "mpich/lib/libmpi_abi.so.1", "mpich/lib/libmpi.so.12");
    machine.files("mvapich/lib/libmpi.so.0", "mv2/lib64/libmpi.so.12", "ompi/lib/libmpi.so.40");
  }

  private String at(String name) {
    return machine.path(name).toString();
  }

  private void assertChoice(String library, Map<String, String> environment, String... parents)
      throws IOException {
    assertThat(new LibrarySearch(machine.launch(environment, parents)).choose().path())
        .isEqualTo(machine.path(library));
  }

  @ParameterizedTest
  @CsvSource({
    "usr/bin/orterun, usr/lib/libmpi.so.40",
    "usr/bin/orted, usr/lib/libmpi.so.40",
    "usr/bin/hydra_pmi_proxy, usr/lib/libmpich.so.12",
    "usr/bin/hydra_pmi_proxy (deleted), usr/lib/libmpich.so.12",
    "ompi/bin/prte, ompi/lib/libmpi.so.40",
    "mpich/bin/hydra_pmi_proxy, mpich/lib/libmpi.so.12",
    "mvapich/bin/hydra_pmi_proxy, mvapich/lib/libmpi.so.0",
    "mv2/bin/mpiexec.mpirun_rsh, mv2/lib64/libmpi.so.12",
    "mv2/bin/mpispawn, mv2/lib64/libmpi.so.12"
  })
  void launcherOutranksTheSearchPaths(String daemon, String library) throws IOException {
    machine.files("other/libmpi.so.40", "other/libmpi.so.12");
    Map<String, String> paths = Map.of("LD_LIBRARY_PATH", at("other"), "PATH", at("usr/bin"));
    assertChoice(library, paths, "home/odd) S 0 (name", "usr/bin/bash", daemon, "sbin/slurmstepd");
  }

  @Test
  void slurmIdentifiesNoLibrary() throws IOException {
    Map<String, String> module = Map.of("LD_LIBRARY_PATH", "::" + at("mvapich/lib"));
    assertChoice("mvapich/lib/libmpi.so.0", module, "usr/sbin/slurmstepd", "usr/bin/orted");
  }

  @Test
  void openMpiWithAnExternalRuntimeNamesItsFolder() throws IOException {
    assertChoice(
        "ompi/lib/libmpi.so.40", Map.of("OMPI_LIBDIR_LOC", at("ompi/lib")), "usr/bin/prte");
  }

  @Test
  void launcherWithAnOldLibraryIsNotGivenAnother() throws IOException {
    machine.files("old/lib/libmpi.so.20.10.1");
    machine.link("old/lib/libmpi.so", "old/lib/libmpi.so.20.10.1");
    assertChoice("old/lib/libmpi.so", Map.of("PATH", at("usr/bin")), "old/bin/orted");
  }

  @Test
  void libraryPathOutranksPath() throws IOException {
    assertChoice(
        "mpich/lib/libmpi.so.12", Map.of("LD_LIBRARY_PATH", at("mpich/lib"), "PATH", at("bin")));
  }

  @Test
  void firstFolderOfPathWins() throws IOException {
    assertChoice("mpich/lib/libmpi.so.12", Map.of("PATH", at("mpich/bin") + ":" + at("bin")));
    assertChoice("usr/lib/libmpi.so.40", Map.of("PATH", at("bin") + ":" + at("mpich/bin")));
  }

  @ParameterizedTest
  @CsvSource({"MPI_LOCALNRANKS", "MV2_COMM_WORLD_SIZE"})
  void variablesGiveTheFamilyWhereParentsAreHidden(String variable) throws IOException {
    assertChoice(
        "usr/lib/libmpich.so.12",
        Map.of(variable, "2", "LD_LIBRARY_PATH", at("ompi/lib"), "PATH", at("bin")));
  }

  @Test
  void failureListsWhatWasTriedAndTheCure() throws IOException {
    LibrarySearch search =
        new LibrarySearch(machine.launch(Map.of("LD_LIBRARY_PATH", at("none")), "bare/bin/orted"));
    assertThat(search.choose()).isNull();
    assertThat(search.failure(List.of("libmpi.so.40: absent")).getMessage())
        .containsSubsequence(
            "GANGWAY_LIBMPI",
            at("bare/lib"),
            at("none"),
            "PATH",
            "libmpi.so.40: absent",
            "install");
  }
}
