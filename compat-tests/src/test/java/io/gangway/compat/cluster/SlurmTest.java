package io.gangway.compat.cluster;

import static io.gangway.compat.cluster.Commands.concat;
import static io.gangway.compat.cluster.Commands.java;
import static io.gangway.compat.cluster.Commands.quoted;
import static io.gangway.compat.cluster.Commands.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Port;
import io.gangway.compat.run.Probe;
import io.gangway.compat.support.GangwayRun;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** srun and sbatch, with the system's MPI and with others that are loaded as modules. */
@Tag("slow")
class SlurmTest {
  private static final String LIBRARIES = "io.gangway.compat.cluster.ManyHostsTest#nativeAbis";
  private static final List<String> ROLL = java("", Roll.class);

  private static Slurm slurm;

  /** Not before all, where a skip would not be reported for each test. */
  @BeforeEach
  void startSlurm() throws IOException {
    if (slurm == null) {
      slurm = Slurm.onLoopback();
    }
  }

  @AfterAll
  static void stopSlurm() throws IOException {
    if (slurm != null) {
      slurm.close();
      slurm = null;
    }
  }

  private static boolean isModule(MpiLauncher launcher) {
    return !launcher.path().startsWith("/usr/bin");
  }

  private static boolean isOpenMpi(MpiLauncher launcher) {
    return launcher.family() == MpiLauncher.Family.OPEN_MPI;
  }

  private static MpiLauncher find(String what, Predicate<MpiLauncher> wanted) {
    List<MpiLauncher> found = ManyHostsTest.nativeAbis().stream().filter(wanted).toList();
    assumeTrue(!found.isEmpty(), "needs " + what);
    return found.get(0);
  }

  static List<MpiLauncher> mpichs() {
    find("an MPICH", launcher -> !isOpenMpi(launcher));
    return ManyHostsTest.nativeAbis().stream().filter(launcher -> !isOpenMpi(launcher)).toList();
  }

  private static MpiLauncher system() {
    return find("the system's Open MPI", launcher -> !isModule(launcher) && isOpenMpi(launcher));
  }

  private static MpiLauncher mpichModule() {
    return find("an MPICH outside /usr", launcher -> isModule(launcher) && !isOpenMpi(launcher));
  }

  private static Path library(MpiLauncher launcher) throws IOException {
    return launcher.library().orElseThrow().toRealPath();
  }

  /** What "module load" does. The system's Open MPI is the default, and its MPICH must be named. */
  private static String load(MpiLauncher launcher) throws IOException {
    if (!isModule(launcher)) {
      return isOpenMpi(launcher) ? ":" : "export GANGWAY_LIBMPI='" + library(launcher) + "'";
    }
    return "export PATH='%s':$PATH LD_LIBRARY_PATH='%s':${LD_LIBRARY_PATH:-}"
        .formatted(launcher.path().getParent(), library(launcher).getParent());
  }

  private static String rightInterface(MpiLauncher launcher) {
    return isOpenMpi(launcher) ? "--mpi=pmix" : "--mpi=pmi2";
  }

  @ParameterizedTest
  @MethodSource(LIBRARIES)
  void srunStartsAJobOnTheLoadedLibrary(MpiLauncher launcher) throws IOException {
    JobResult result =
        slurm.srun(launcher, load(launcher), "-n 2 " + rightInterface(launcher), ROLL).run();
    assertThat(result.assertSuccess().output())
        .contains("rank 0 of 2 on node1 with " + library(launcher), "rank 1 of 2")
        .doesNotContain("gangway:");
  }

  @ParameterizedTest
  @MethodSource(LIBRARIES)
  void theWrongInterfaceFailsAndNamesTheRightOne(MpiLauncher launcher) throws IOException {
    String wrong = isOpenMpi(launcher) ? "--mpi=pmi2" : "--mpi=pmix";
    JobResult result = slurm.srun(launcher, load(launcher), "-n 2 " + wrong, ROLL).run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.stderr()).contains(rightInterface(launcher), library(launcher).toString());
    assertThat(result.stdout()).doesNotContain("rank 0 of");
  }

  @Test
  void aBatchJobHasASerialStepAndSwitchesBetweenTwoModulesAndTheSystem() throws IOException {
    MpiLauncher first = mpichModule();
    MpiLauncher second = find("two MPIs outside /usr", other -> isModule(other) && other != first);
    MpiLauncher system = system();
    String script =
        """
        #!/bin/sh -e
        roll() { step=$1; shift; "$@" %s >"$step"; }
        %s
        roll serial
        roll first srun --mpi=pmi2
        roll system '%s' --allow-run-as-root --oversubscribe -n 2
        %s
        roll second srun %s
        """
            .formatted(
                quoted(ROLL), load(first), system.path(), load(second), rightInterface(second));
    Path folder = slurm.cluster().sharedFolder();
    Files.writeString(folder.resolve("job"), script);
    slurm.sbatch(folder, words("--ntasks=2 job"), job -> job).assertSuccess();

    String pair = "rank 1 of 2 on node1 with ";
    assertThat(folder.resolve("serial"))
        .content()
        .contains("0 of 1 on node1 with " + library(first));
    assertThat(folder.resolve("first")).content().contains(pair + library(first));
    assertThat(folder.resolve("system")).content().contains(pair + library(system));
    assertThat(folder.resolve("second")).content().contains(pair + library(second));
  }

  static List<MpiLauncher> installations() {
    return MpiLauncher.all().stream().filter(one -> !one.standardAbi()).toList();
  }

  @ParameterizedTest
  @MethodSource("installations")
  void gangwayRunStartsTheReadmesExampleInAnAllocation(MpiLauncher launcher) throws IOException {
    Path folder = slurm.cluster().sharedFolder();
    GangwayRun.saveHello(folder);
    String line = load(launcher) + "\ncd \"$0\"; exec salloc -n 2 \"$1\" run -n 2 Hello.java";
    JobBuilder job =
        slurm.command(launcher, List.of("sh", "-ec", line, "" + folder, Commands.GANGWAY));
    JobResult result = GangwayRun.unaided(job, launcher, slurm.cluster().localDisk()).run();
    assertThat(result.assertSuccess().stdout()).contains("rank 0 of 2", "rank 1 of 2");
    assertThat(result.stderr()).doesNotContain("gangway:", "srun:");
  }

  @Test
  void gangwayRunCrowdsABatchJob() throws IOException {
    Path folder = slurm.cluster().sharedFolder();
    List<String> run =
        concat(
            List.of(Commands.GANGWAY, "run", "-cp", Commands.CLASS_PATH),
            words("-n 3 --tag-output " + Probe.class.getName() + " end"));
    Files.writeString(folder.resolve("job"), "#!/bin/sh\necho four | " + quoted(run));
    JobResult result =
        slurm.sbatch(
            folder,
            words("--ntasks=2 job"),
            job -> GangwayRun.unaided(job, system(), slurm.cluster().localDisk()));
    assertThat(result.assertSuccess().stdout())
        .contains("0: rank 0 of 3 read 5 bytes", "2: rank 2 of 3 read 0", "2: rank 2 has polled");
  }

  /** Parses the output as one report, so it also shows that only one rank of the node reports. */
  private static List<String> doctor(String launch, String jvmOptions) {
    JobBuilder job =
        slurm
            .command(
                system(), List.of("sh", "-c", launch + " \"$0\" doctor --json", Commands.GANGWAY))
            .environment("JAVA_TOOL_OPTIONS", Commands.QUICK + " " + jvmOptions);
    return JsonParser.parseString(job.run().assertSuccess().stdout())
        .getAsJsonObject()
        .getAsJsonArray("warnings")
        .asList()
        .stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  @Test
  void doctorWarnsOfUnboundDefaultJvmsAndTheWrongInterface() {
    assertThat(doctor("salloc -n 2 --mem=200 srun --cpu-bind=none --mpi=pmi2", "-XX:+UseG1GC"))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("needs --mpi=pmix, not --mpi=pmi2"),
            warning -> assertThat(warning).contains("200 MiB on this node for 2 ranks", "-Xmx75m"),
            warning -> assertThat(warning).contains("collector threads", "ProcessorCount=1"));
  }

  @Test
  void doctorWarnsOfOneCoreAndOfAModuleThatWasHalfUnloaded() throws IOException {
    String leftOver = "LD_LIBRARY_PATH='" + library(mpichModule()).getParent() + "'";
    assertThat(doctor(leftOver + " srun -n 1 --cpu-bind=map_cpu:0 --mpi=pmi2", "-Xmx64m"))
        .satisfiesExactly(
            warning -> assertThat(warning).contains("does not belong to the first launcher, /usr"),
            warning -> assertThat(warning).contains("bound to one core", "--cpus-per-task=2"));
  }

  @Test
  void theManualsJobScriptAndGangwayRunWorkOnTwoNodes() throws IOException {
    MpiLauncher launcher = system();
    try (Slurm two = Slurm.onTwoHosts()) {
      Path folder = two.cluster().sharedFolder();
      Path bin = Path.of(Commands.GANGWAY).getParent();
      List<String> arguments =
          concat(
              words("--ntasks-per-node=1 --mem=512M"),
              List.of(
                  Commands.ROOT + "/docs/job.sh", Commands.CLASS_PATH, Roll.class.getName(), "1"));
      JobResult result =
          two.sbatch(
              folder,
              arguments,
              job ->
                  job.environment("PATH", bin + ":" + Commands.JAVA_HOME + "/bin:/usr/bin:/bin")
                      .environment("JAVA_TOOL_OPTIONS", Commands.QUICK)
                      .environment("GANGWAY_TRACE", two.cluster().localDisk() + "/trace")
                      .environment("GANGWAY_TRACE_SIZE", "1m"));
      assertThat(result.assertSuccess().stdout())
          .contains(
              "host      node2",
              "rank 1 of 2 on node2 with " + library(launcher),
              "rank 1: G1 Young Generation, 2 processors, heap of 384 MiB")
          .doesNotContain("Warnings", "gangway:");
      Explained explained = Explained.of(folder.resolve("trace-1"));
      assertThat(explained.verdict()).isEqualTo("late-to-collective 1");
      assertThat(explained.notes()).doesNotContain("no trace of");

      // Each node has a cache of its own, so the classes have to go elsewhere.
      GangwayRun.saveHello(folder);
      String run = quoted(List.of(Commands.GANGWAY, "run", "-n", "2", "Hello.java"));
      JobResult hello =
          two.sbatch(
              folder,
              List.of("--nodes=2", "--wrap", run),
              job -> GangwayRun.unaided(job, launcher, two.cluster().localDisk()));
      assertThat(hello.assertSuccess().stdout()).contains("rank 0 of 2", "rank 1 of 2");
    }
  }

  /** Looks up a name that nobody has published. */
  public static final class LookUp {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            try {
              System.out.println("answer " + Port.lookUp("absent"));
            } catch (MpiException e) {
              System.out.println("answer " + e.errorClass());
            }
          });
    }
  }

  @ParameterizedTest
  @MethodSource("mpichs")
  void lookingUpAnAbsentNameDoesNotCrash(MpiLauncher launcher) throws IOException {
    JobBuilder job = slurm.srun(launcher, load(launcher), "--mpi=pmi2", java("", LookUp.class));
    assertThat(job.run().assertSuccess().stdout())
        .containsAnyOf("answer Optional.empty", "answer UNSUPPORTED_OPERATION");
  }

  @Test
  void aTaskThatCannotStartEndsTheStep() throws IOException {
    MpiLauncher launcher = mpichModule();
    String onlySecond = "[ $SLURM_PROCID = 0 ] || export GANGWAY_LIBMPI=/absent; exec \"$@\"";
    List<String> program = concat(List.of("sh", "-c", onlySecond, "sh"), ROLL);
    JobResult result = slurm.srun(launcher, load(launcher), "-n 2 --mpi=pmi2", program).run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.stderr()).contains("Cannot use /absent", "on node1 could not start MPI");
  }
}
