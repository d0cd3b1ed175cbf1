package io.gangway.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.bridge.load.Abi;
import io.gangway.cli.launch.Placement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrapsTest {
  private static final Diagnosis.Launcher OWN =
      new Diagnosis.Launcher("/a/mpirun", Abi.OPEN_MPI, "/a/libmpi.so", null);
  private static final Diagnosis.Chosen CHOSEN =
      new Diagnosis.Chosen(
          OWN.library(),
          OWN.path(),
          Abi.OPEN_MPI,
          "why",
          "Open MPI",
          "5.0",
          "3.1",
          Map.of(),
          List.of());

  private static List<String> warnings(Map<String, String> environment, Diagnosis.Launcher... all) {
    return new Traps(new Placement(environment), List.of(Abi.OPEN_MPI))
        .warnings(List.of(all), CHOSEN);
  }

  private static void assertOnlyWarning(List<String> warnings, String... words) {
    assertThat(warnings).singleElement().asString().contains(words);
  }

  @Test
  void soundSetUpsHaveNoWarning() {
    assertThat(warnings(Map.of("UCX_ERROR_SIGNALS", "", "MPI_LOCALNRANKS", "4"), OWN)).isEmpty();
    assertThat(warnings(Map.of("SLURM_JOB_ID", "7", "SLURM_MPI_TYPE", "pmix_v4"))).isEmpty();
  }

  @Test
  void launcherProblems() {
    assertOnlyWarning(warnings(Map.of()), "No mpirun");
    Diagnosis.Launcher other = new Diagnosis.Launcher("/b/mpirun", Abi.OPEN_MPI, null, null);
    assertOnlyWarning(warnings(Map.of(), other, OWN), "/b/mpirun. Start jobs with /a/mpirun");
    Diagnosis.Launcher hydra = new Diagnosis.Launcher("/c/mpirun", Abi.MPICH, null, null);
    assertOnlyWarning(warnings(Map.of(), OWN, hydra), "no shim for /c/mpirun");
  }

  @Test
  void slurmsWrongInterface() {
    assertOnlyWarning(warnings(Map.of("SLURM_JOB_ID", "7", "SLURM_MPI_TYPE", "pmi2")), "=pmix");
  }

  @Test
  void aSitesDefaultInterfaceAndMpirunInsideSlurmAreSound() {
    assertThat(
            warnings(
                Map.of("SLURM_JOB_ID", "7", "SLURM_STEP_NUM_TASKS", "2", "PMIX_NAMESPACE", "s")))
        .isEmpty();
    assertThat(warnings(Map.of("SLURM_JOB_ID", "7", "OMPI_COMM_WORLD_LOCAL_SIZE", "2"))).isEmpty();
    assertOnlyWarning(
        warnings(Map.of("SLURM_JOB_ID", "7", "SLURM_STEP_NUM_TASKS", "2")), "not --mpi=none");
  }

  @Test
  void anotherModuleOnTheLibraryPath(@TempDir Path other) throws IOException {
    Path library = Files.createFile(other.resolve("libmpi.so.12"));
    assertOnlyWarning(
        warnings(Map.of("LD_LIBRARY_PATH", "/a:" + other), OWN), "another MPI, " + library);
  }

  @Test
  void variablesThatOpenMpiWouldKeepBack() {
    Map<String, String> variables =
        Map.of("GANGWAY_TRACE", "t", "GANGWAY_PROFILE", "", "GANGWAY_TEST_MPIRUN", "m");
    assertThat(warnings(variables, OWN)).singleElement().asString().endsWith(": -x GANGWAY_TRACE");
  }

  @Test
  void onlyMvapich2sBindingToACoreCostsItsThreads() {
    assertOnlyWarning(warnings(Map.of("MV2_CPU_MAPPING", "0:1"), OWN), "grants no threads");
    assertThat(warnings(Map.of("MV2_CPU_MAPPING", "0:1", "MV2_ENABLE_AFFINITY", "0"), OWN))
        .isEmpty();
    assertThat(warnings(Map.of("MV2_CPU_BINDING_LEVEL", "SOCKET"), OWN)).isEmpty();
    assertThat(warnings(Map.of("MV2_CPU_BINDING_POLICY", "hybrid"), OWN)).isEmpty();
  }

  @Test
  void settingsThatUndoCures() {
    assertOnlyWarning(warnings(Map.of("UCX_ERROR_SIGNALS", "SIGSEGV"), OWN), "UCX_ERROR_SIGNALS");
    assertOnlyWarning(warnings(Map.of("MV2_ENABLE_AFFINITY", "1"), OWN), "MV2_ENABLE_AFFINITY");
  }
}
