package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationsTest {
  private FakeMachine machine;
  private String searchPath;

  @BeforeEach
  void install(@TempDir Path root) throws IOException {
    machine = new FakeMachine(root);
    machine.debian();
    searchPath = machine.path("usr/bin") + ":" + machine.path("bin");
  }

  private Installation installation(String launcher, Abi family, String library) {
    return new Installation(
        machine.path(launcher), family, Optional.of(machine.path(library)), Optional.empty());
  }

  @Test
  void findsEachOfDebiansOnce() {
    assertThat(Installations.find(searchPath))
        .containsExactly(
            installation("usr/bin/mpirun", Abi.OPEN_MPI, "usr/lib/libmpi.so.40"),
            installation("usr/bin/mpirun.mpich", Abi.MPICH, "usr/lib/libmpich.so.12"));
    assertThat(Installations.find(null)).isEmpty();
  }

  @Test
  void findsBareNameOnPath() {
    assertThat(Installations.of(Path.of("mpirun.mpich"), searchPath).launcher())
        .isEqualTo(machine.path("usr/bin/mpirun.mpich"));
  }

  @Test
  void standardLibraryIsNotTheDefault() throws IOException {
    machine.files("m/bin/mpiexec.hydra", "m/lib/libmpi_abi.so", "m/lib/libmpi.so.12");
    Installation found = Installations.of(machine.link("run", "m/bin/mpiexec.hydra"), null);
    assertThat(found.library()).contains(machine.path("m/lib/libmpi.so.12"));
    assertThat(found.standardAbiLibrary()).contains(machine.path("m/lib/libmpi_abi.so"));
  }

  @Test
  void seesThroughNestedWrapperScripts() throws IOException {
    machine.files("open mpi/bin/mpirun", "open mpi/lib/libmpi.so.40");
    Path inner =
        machine.file(
            "site/mpiexec",
            "#!/bin/sh\r\nexec \"" + machine.path("open mpi/bin/mpirun") + "\"\r\n");
    Path outer =
        machine.file("usr/bin/launch", "#!/bin/sh\n" + inner + " \"$@\"\n# mpirun.mpich\n");
    assertThat(Installations.of(outer, searchPath))
        .isEqualTo(installation("usr/bin/launch", Abi.OPEN_MPI, "open mpi/lib/libmpi.so.40"));
  }

  @Test
  void wrapperMayNameItsLauncherOnPath() throws IOException {
    Path wrapper = machine.file("site/run", "#!/bin/sh\nexec mpirun.mpich \"$@\"\necho mpirun\n");
    assertThat(Installations.of(wrapper, searchPath).abi()).isEqualTo(Abi.MPICH);
  }

  @Test
  void intelsScriptIsNotTakenForTheHydraOnPath() throws IOException {
    machine.files("i/bin/impi_info", "i/bin/mpiexec.hydra", "i/lib/libmpi.so.12");
    machine.link("i/bin/mpiexec", "i/bin/mpiexec.hydra");
    Path script = machine.file("i/bin/mpirun", "#!/bin/sh\n    mpiexec.hydra \"$@\"\nexit $?\n");
    assertThat(Installations.of(script, searchPath))
        .isEqualTo(installation("i/bin/mpiexec", Abi.MPICH, "i/lib/libmpi.so.12"));
    assertThat(Installations.find(machine.path("i/bin") + ":" + searchPath).get(0))
        .isEqualTo(installation("i/bin/mpirun", Abi.MPICH, "i/lib/libmpi.so.12"));
  }

  @Test
  void aJobThatIntelsScriptGaveToAnotherHydraIsNoticedOnce() throws IOException {
    machine.files("i/bin/impi_info", "i/bin/hydra_pmi_proxy");
    Map<String, String> first = Map.of("I_MPI_MPIRUN", "mpirun", "PMI_RANK", "0");
    Map<String, String> second = Map.of("I_MPI_MPIRUN", "mpirun", "PMI_RANK", "1");
    String other = "usr/bin/hydra_pmi_proxy";
    assertThat(Vendors.strayedFromIntel(machine.launch(first, other))).isTrue();
    assertThat(Vendors.strayedFromIntel(machine.launch(second, other))).isFalse();
    assertThat(Vendors.strayedFromIntel(machine.launch(first, "i/bin/hydra_pmi_proxy"))).isFalse();
    assertThat(Vendors.strayedFromIntel(machine.launch(Map.of("PMI_RANK", "0"), other))).isFalse();
  }

  @Test
  void opaqueWrapperIsAskedForItsVersion() throws IOException {
    Path wrapper = machine.file("site/bin/run", "#!/bin/sh\necho 'HYDRA build details:'\n");
    assertThat(Installations.of(wrapper, searchPath))
        .isEqualTo(new Installation(wrapper, Abi.MPICH, Optional.empty(), Optional.empty()));
  }

  @Test
  void refusesWhatIsNoLauncher() throws IOException {
    Path loop = machine.file("site/mpirun", "#!/bin/sh\n: " + machine.path("site/mpirun") + "\n");
    assertThatThrownBy(() -> Installations.of(loop, searchPath))
        .hasMessageContaining("is not a launcher of");
    assertThatThrownBy(() -> Installations.of(machine.path("absent"), searchPath))
        .hasMessageContaining("not an executable file");
    assertThatThrownBy(() -> Installations.of(Path.of("absent"), searchPath))
        .hasMessageContaining("not on PATH");
  }
}
