package io.gangway.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.bridge.load.Abi;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrapsTest {
  private static final long GIB = 1L << 30;
  private static final Diagnosis.Launcher OWN =
      new Diagnosis.Launcher("/a/mpirun", Abi.OPEN_MPI, "/a/libmpi.so", null);
  private static final Diagnosis.Chosen CHOSEN =
      new Diagnosis.Chosen(
          OWN.library(), OWN.path(), Abi.OPEN_MPI, "why", "Open MPI", "5.0", "3.1", Map.of());

  private static List<String> warnings(Map<String, String> environment, Diagnosis.Launcher... all) {
    return new Traps(environment, List.of(Abi.OPEN_MPI), 4 * GIB, 16 * GIB)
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
  void heapsThatOutgrowTheNode() {
    assertOnlyWarning(
        warnings(Map.of("SLURM_TASKS_PER_NODE", "16(x2),8"), OWN), "16 ranks", "-Xmx768m");
  }

  @Test
  void settingsThatUndoCures() {
    assertOnlyWarning(warnings(Map.of("UCX_ERROR_SIGNALS", "SIGSEGV"), OWN), "UCX_ERROR_SIGNALS");
    assertOnlyWarning(warnings(Map.of("MV2_ENABLE_AFFINITY", "1"), OWN), "MV2_ENABLE_AFFINITY");
  }
}
