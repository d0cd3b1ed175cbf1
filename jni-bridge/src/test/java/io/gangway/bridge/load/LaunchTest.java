package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
  private static final LoadedLibrary LIBRARY =
      new LoadedLibrary(Path.of("/opt/libmpi.so.0"), Abi.MPICH, "GANGWAY_LIBMPI names it");

  @TempDir private Path root;

  private void assertMayRunAlone(Map<String, String> environment, String... parents)
      throws IOException {
    Launch launch = new FakeMachine(root).launch(environment, parents);
    assertThatCode(() -> launch.requireWorld(1, LIBRARY)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "OMPI_COMM_WORLD_SIZE, usr/bin/orted, orted (Open MPI), usr/lib/libmpi.so.40",
    "PMI_SIZE, usr/bin/hydra_pmi_proxy, hydra_pmi_proxy (MPICH family), usr/lib/libmpich.so.12",
    "MV2_COMM_WORLD_SIZE, mv2/bin/mpispawn, mpispawn, set GANGWAY_LIBMPI",
    "SLURM_STEP_NUM_TASKS, usr/sbin/slurmstepd, srun, --mpi=pmi2",
    "OMPI_COMM_WORLD_SIZE, usr/bin/bash, (Open MPI), own mpirun"
  })
  void worldOfOneNamesBothSidesAndTheCure(String size, String parent, String launcher, String cure)
      throws IOException {
    FakeMachine machine = new FakeMachine(root);
    machine.debian();
    Launch launch = machine.launch(Map.of(size, "4"), parent);
    launch.requireWorld(4, LIBRARY);
    assertThatThrownBy(() -> launch.requireWorld(1, LIBRARY))
        .isInstanceOf(LoadException.class)
        .hasMessageContainingAll("4 ranks", size, launcher, "/opt/libmpi.so.0", cure);
  }

  @Test
  void serialCommandOfBatchJobMayRunAlone() throws IOException {
    assertMayRunAlone(Map.of("SLURM_NTASKS", "4"), "usr/bin/bash", "usr/sbin/slurmstepd");
  }

  @Test
  void commandInAnInteractiveStepMayRunAlone() throws IOException {
    FakeMachine machine = new FakeMachine(root);
    machine.attachTerminal();
    Launch launch = machine.launch(Map.of("SLURM_STEP_NUM_TASKS", "4"), "bash", "slurmstepd");
    assertThatCode(() -> launch.requireWorld(1, LIBRARY)).doesNotThrowAnyException();
  }

  @Test
  void onlyTheNearestLauncherCounts() throws IOException {
    assertMayRunAlone(
        Map.of("OMPI_COMM_WORLD_SIZE", "1", "SLURM_STEP_NUM_TASKS", "4", "PMI_SIZE", "4"),
        "usr/bin/orted",
        "usr/sbin/slurmstepd");
  }

  @Test
  void sizeThatIsNoNumberIsNoLauncher() throws IOException {
    assertMayRunAlone(Map.of("PMI_SIZE", ""));
  }
}
