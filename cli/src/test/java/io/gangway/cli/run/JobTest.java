package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands for a host with eight processors, and for allocations. */
class JobTest {
  private static final Launcher OPEN_MPI = new Launcher.OpenMpi(Path.of("mpirun"), false);
  private static final Launcher HYDRA = new Launcher.Hydra(Path.of("mpiexec"));
  private static final Launcher SRUN =
      new Launcher.Srun(Path.of("srun"), "pmix", Path.of("/lib.so"));

  private final Map<String, String> environment = new HashMap<>();
  private final List<String> jvmArguments = new ArrayList<>();
  private final List<String> launcherArguments = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();

  private Job job(Launcher launcher, int ranks) {
    Request request =
        new Request(ranks, arguments, jvmArguments, launcherArguments, Map.of(), false, null);
    Layout layout = Layout.of(request, environment, 8);
    JvmOptions jvm = new JvmOptions(jvmArguments, environment, layout);
    Program program = new Program("Main", List.of("/my app.jar"), List.of());
    return new Job(request, launcher, layout, jvm, program, environment);
  }

  private String line(Launcher launcher, int ranks) throws IOException {
    return job(launcher, ranks).line(List.of()).replace(JvmOptions.JAVA, "java");
  }

  private void allocate(String cpus, String tasks, String tasksPerNode) {
    environment.put("SLURM_JOB_ID", "7");
    environment.put("SLURM_JOB_CPUS_PER_NODE", cpus);
    environment.put("SLURM_NTASKS", tasks);
    environment.put("SLURM_TASKS_PER_NODE", tasksPerNode);
  }

  @Test
  void ranksShareTheHostsMemoryAndProcessors() throws IOException {
    assertThat(line(HYDRA, 4))
        .isEqualTo(
            "mpiexec -n 4 java --enable-native-access=ALL-UNNAMED -XX:MaxRAMPercentage=18.75"
                + " -XX:ActiveProcessorCount=2 -cp '/my app.jar' Main");
    assertThat(line(OPEN_MPI, 4)).startsWith("mpirun -n 4 --oversubscribe --bind-to none java");
    assertThat(line(new Launcher.OpenMpi(Path.of("mpirun"), true), 4))
        .contains("--allow-run-as-root");
  }

  @Test
  void collectivesArePolledOnlyWhenRanksOutnumberProcessorsAndTheUserHasNotChosen()
      throws IOException {
    assertThat(line(HYDRA, 8)).doesNotContain("COLLECTIVES");
    assertThat(line(OPEN_MPI, 9))
        .startsWith("env GANGWAY_COLLECTIVES=polled mpirun")
        .contains("-x GANGWAY_COLLECTIVES");
    environment.put("GANGWAY_COLLECTIVES", "library");
    assertThat(line(OPEN_MPI, 9)).doesNotContain("polled").contains("-x GANGWAY_COLLECTIVES");
    environment.put("GANGWAY_COLLECTIVES", " ");
    assertThat(line(HYDRA, 9)).contains("polled");
    jvmArguments.add("-Dgangway.collectives=library");
    assertThat(line(HYDRA, 9)).doesNotContain("polled");
  }

  @Test
  void theUsersOptionsReplaceGangways() throws IOException {
    environment.put("JAVA_TOOL_OPTIONS", " -ea  -Xmx1g");
    jvmArguments.add("-XX:ActiveProcessorCount=3");
    launcherArguments.addAll(List.of("--map-by", "slot:PE=2:OVERSUBSCRIBE"));
    assertThat(line(OPEN_MPI, 2))
        .isEqualTo(
            "mpirun -n 2 -x JAVA_TOOL_OPTIONS --map-by slot:PE=2:OVERSUBSCRIBE java"
                + " --enable-native-access=ALL-UNNAMED -XX:ActiveProcessorCount=3"
                + " -cp '/my app.jar' Main");
  }

  @Test
  void variablesJoinOpenMpisListIfThereIsOne() throws IOException {
    environment.putAll(Map.of("OMPI_MCA_mca_base_env_list", "A", "GANGWAY_WATCHDOG", "1m"));
    assertThat(line(OPEN_MPI, 2))
        .startsWith("env 'OMPI_MCA_mca_base_env_list=A;GANGWAY_WATCHDOG'")
        .doesNotContain("-x");
  }

  @Test
  void thisHostsProcessorsSayNothingOfAJobOnOthers() throws IOException {
    launcherArguments.addAll(List.of("--hostfile", "hosts"));
    assertThat(line(OPEN_MPI, 4096)).doesNotContain("polled", "oversubscribe", "ProcessorCount");
  }

  @Test
  void aSlipInTheNumberOfRanksDoesNotFloodTheMachine() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> job(HYDRA, 4096))
        .withMessageContaining("too many for 8 processors");
  }

  @Test
  void srunGetsTheAllocationsShares() throws IOException {
    allocate("32(x2)", "32", "16(x2)");
    environment.put("SLURM_MEM_PER_NODE", "65536");
    assertThat(line(SRUN, 32))
        .startsWith("env GANGWAY_LIBMPI=/lib.so srun --ntasks=32 --cpus-per-task=2 --mpi=pmix ")
        .contains("-Xmx3072m -XX:ActiveProcessorCount=2");
    assertThat(line(SRUN, 1)).contains("--nodes=1 --cpus-per-task=32", "-Xmx49152m");
    // One node may get seven of the eight.
    assertThat(line(SRUN, 8)).contains("--cpus-per-task=4", "-Xmx7021m");
    assertThat(line(SRUN, 128)).contains("polled", "--overcommit --cpus-per-task=1", "-Xmx768m");
    environment.put("SLURM_MPI_TYPE", "cray_shasta");
    assertThat(line(SRUN, 32)).doesNotContain("--mpi=");
  }

  @Test
  void onlyKnownOptionsAndSmallHeapsGoWithAnArchive() throws IOException {
    for (String option : List.of("-Xmx40g", "-XX:+UseZGC", "-XX:AOTCache=a", "--add-modules=a")) {
      jvmArguments.add(0, option);
      assertThat(job(HYDRA, 2).jvm().canShare()).as(option).isFalse();
      jvmArguments.clear();
    }
    jvmArguments.addAll(List.of("-Xmx2g", "-ea", "-Da=b c"));
    assertThat(job(HYDRA, 2).jvm().canShare()).isTrue();
  }

  @Test
  void aShellReadsThePrintedCommandBack(@TempDir Path folder) throws Exception {
    Path launcher = folder.resolve("it's a \"launcher\"");
    Files.writeString(launcher, "#!/bin/sh\nprintf '%s\\0' \"$@\"");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    arguments.addAll(List.of("a b", "it's", "$HOME; `id` * \\ \"", "two\nlines", "~", "#"));
    Process shell = new ProcessBuilder("sh", "-c", line(new Launcher.Hydra(launcher), 9)).start();
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8).split("\0"))
        .contains("/my app.jar")
        .endsWith(arguments.toArray(String[]::new));
  }
}
