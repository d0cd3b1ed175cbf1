package io.gangway.compat.cluster;

import static io.gangway.compat.cluster.Commands.concat;
import static io.gangway.compat.cluster.Commands.java;
import static io.gangway.compat.cluster.Commands.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.compat.core.StallJob;
import io.gangway.compat.support.GangwayRun;
import io.gangway.compat.support.Intel;
import io.gangway.compat.support.OnePerInstallation;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs across hosts, under each library's own launcher. */
@Tag("slow")
class ManyHostsTest {
  private static final List<String> THREE = List.of("node1", "node2", "node3");
  private static final List<String> TWO = THREE.subList(0, 2);
  private static final String KEPT_BACK = "only to the ranks on its own host";

  private Cluster cluster;

  @BeforeEach
  void makeHosts() throws IOException {
    cluster = new Cluster("", THREE.toArray(String[]::new));
  }

  @AfterEach
  void removeHosts() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  static List<MpiLauncher> nativeAbis() {
    return withoutIntel(MpiLauncher.all().stream().filter(one -> !one.standardAbi()).toList());
  }

  static List<MpiLauncher> installations() {
    return withoutIntel(OnePerInstallation.launchers());
  }

  private static List<MpiLauncher> withoutIntel(List<MpiLauncher> launchers) {
    List<MpiLauncher> others = launchers.stream().filter(one -> !Intel.is(one)).toList();
    assumeTrue(!others.isEmpty(), "Intel MPI takes other options for hosts and for Slurm");
    return others;
  }

  private static boolean isOpenMpi(MpiLauncher launcher) {
    return launcher.family() == MpiLauncher.Family.OPEN_MPI;
  }

  /** The options that pass variables on, which Hydra does not need. */
  private static List<String> passing(MpiLauncher launcher, String... names) {
    return words(isOpenMpi(launcher) ? "-x " + String.join(" -x ", names) : "");
  }

  private JobBuilder traced(JobBuilder job) {
    return job.environment("GANGWAY_TRACE", cluster.localDisk() + "/trace")
        .environment("GANGWAY_TRACE_SIZE", "1m");
  }

  /** Copies each host's trace folder to a shared one under the host's name, as scp -r would. */
  private Path gather(List<String> hosts) throws IOException {
    Path gathered = cluster.sharedFolder();
    for (String host : hosts) {
      cluster.shell(host, "cp -r local/trace '%s/%s'".formatted(gathered, host));
    }
    return gathered;
  }

  @ParameterizedTest
  @MethodSource("installations")
  void settingsProfileAndTraceReachEveryHost(MpiLauncher launcher) throws IOException {
    String variable = isOpenMpi(launcher) ? "btl_tcp_sndbuf" : "MPIR_CVAR_BCAST_MIN_PROCS";
    Path profile = Files.writeString(cluster.sharedFolder().resolve("p"), variable + " = 65536");
    List<String> options =
        passing(
            launcher, "GANGWAY_PROGRESS", "GANGWAY_PROFILE", "GANGWAY_TRACE", "GANGWAY_TRACE_SIZE");
    JobBuilder job =
        traced(cluster.mpirun(launcher, THREE, concat(options, java("", Roll.class, "2"))))
            .environment("GANGWAY_PROGRESS", "manual")
            .environment("GANGWAY_PROFILE", profile.toString());
    String output = Commands.complete(job, launcher, "rank 0 of", "rank 1 of", "rank 2 of");

    Path library = launcher.library().orElseThrow().toRealPath();
    for (int rank = 0; rank < 3; rank++) {
      assertThat(output)
          .contains(
              "rank %d of 3 on %s with %s".formatted(rank, THREE.get(rank), library),
              "rank " + rank + ": progress MANUAL",
              "rank " + rank + ": " + variable + " VERIFIED");
    }
    assertThat(output).doesNotContain("gangway:");
    Path gathered = gather(THREE);
    assertThat(gathered.resolve("node3").toFile().list())
        .singleElement()
        .asString()
        .startsWith("rank-2.");
    Explained explained = Explained.of(gathered);
    assertThat(explained.verdict()).isEqualTo("late-to-collective 2");
    assertThat(explained.sharesClock()).isFalse();
    assertThat(explained.notes()).doesNotContain("no trace of", "runs");
  }

  static List<MpiLauncher> openMpis() {
    List<MpiLauncher> found = nativeAbis().stream().filter(ManyHostsTest::isOpenMpi).toList();
    assumeTrue(!found.isEmpty(), "needs Open MPI");
    return found;
  }

  /** Open MPI keeps only a name for a rank on another host, until the first message. */
  @ParameterizedTest
  @MethodSource("openMpis")
  void ranksOnOtherHostsAreFoundWithNoSearch(MpiLauncher launcher) throws IOException {
    JobBuilder job = cluster.mpirun(launcher, THREE, java("", Strangers.class));
    assertThat(Commands.complete(job, launcher, "rank 0 ", "rank 1 ", "rank 2 "))
        .contains("rank 0 reads [2, 0, 1]", "rank 1 reads [2, 0, 1]", "rank 2 reads [2, 0, 1]");
  }

  @ParameterizedTest
  @MethodSource("openMpis")
  void variablesThatOpenMpiKeepsBackAreNamed(MpiLauncher launcher) throws IOException {
    List<String> rest =
        concat(words("-x GANGWAY_TRACE_SIZE"), java("-Dgangway.progress=off", Roll.class));
    JobResult result =
        traced(cluster.mpirun(launcher, TWO, rest)).environment("GANGWAY_PROGRESS", "auto").run();
    assertThat(result.assertSuccess().stdout()).contains("rank 1: progress OFF");
    assertThat(result.stderr())
        .containsOnlyOnce(KEPT_BACK)
        .contains("give mpirun: -x GANGWAY_TRACE\n")
        .doesNotContain("GANGWAY_PROGRESS", "GANGWAY_TRACE_SIZE");
    assertThat(cluster.shell("node2", "ls local")).doesNotContain("trace");
    assertThat(Explained.of(gather(List.of("node1"))).notes())
        .contains("no trace of rank 1", "-x GANGWAY_TRACE");
  }

  @ParameterizedTest
  @MethodSource("openMpis")
  void rulesThatWouldReachOnlyOneHostStopTheJob(MpiLauncher launcher) throws IOException {
    Path profile =
        Files.writeString(
            cluster.sharedFolder().resolve("site.properties"),
            "profile.format = 2\nprofile.ranks = 2\ncoll_tuned_use_dynamic_rules = true\n");
    JobResult stopped =
        cluster
            .mpirun(launcher, TWO, java("", Roll.class))
            .environment("GANGWAY_PROFILE", profile.toString())
            .run();
    assertThat(stopped.exitCode()).isNotZero();
    assertThat(stopped.stderr()).contains("would hang a collective", "-x GANGWAY_PROFILE");

    JobBuilder cured =
        cluster
            .mpirun(launcher, TWO, concat(words("-x GANGWAY_PROFILE"), java("", Roll.class)))
            .environment("GANGWAY_PROFILE", profile.toString());
    assertThat(Commands.complete(cured, launcher, "rank 0 of", "rank 1 of"))
        .contains("rank 1: coll_tuned_use_dynamic_rules VERIFIED");
  }

  @Test
  void gangwayRunPassesVariablesToOpenMpisOtherHosts() {
    MpiLauncher launcher = openMpis().get(0);
    List<String> run =
        concat(
            List.of(Commands.GANGWAY, "run", "-n", "2", "--mpirun", launcher.path().toString()),
            List.of("-L--host node1,node2", "-L--mca plm_rsh_agent", "-L", cluster.agent()),
            List.of("-J-XX:-UsePerfData", "-cp", Commands.CLASS_PATH, Roll.class.getName()));
    JobBuilder job =
        cluster.on(Cluster.FIRST, launcher, run).environment("GANGWAY_PROGRESS", "manual");
    assertThat(
            GangwayRun.unaided(job, launcher, cluster.localDisk()).run().assertSuccess().output())
        .contains("rank 1 of 2 on node2", "rank 1: progress MANUAL")
        .doesNotContain(KEPT_BACK);
  }

  @ParameterizedTest
  @MethodSource("nativeAbis")
  void aHostWithoutTheProfileIsNamedAndEndsTheJob(MpiLauncher launcher) {
    cluster.shell("node1", "echo env.SOME = thing >local/profile");
    List<String> rest = concat(passing(launcher, "GANGWAY_PROFILE"), java("", Roll.class));
    JobResult result =
        cluster
            .mpirun(launcher, TWO, rest)
            .environment("GANGWAY_PROFILE", cluster.localDisk() + "/profile")
            .environment("OMPI_MCA_odls_base_sigkill_timeout", "0")
            .run();
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.stderr()).contains("local/profile does not exist on node2");
  }

  /** Limits what each of two hosts sends to 40 Mbit/s, with a queue of 20 ms. */
  private void slowTheLink() {
    TWO.forEach(
        host ->
            cluster.shell(
                host, "tc qdisc add dev eth0 root tbf rate 40mbit burst 16k latency 20ms"));
  }

  private JobBuilder stalls(MpiLauncher launcher, String progress) throws IOException {
    slowTheLink();
    String folder = cluster.sharedFolder().toString();
    return cluster.mpirun(
        launcher, TWO, java("-Dgangway.progress=" + progress, StallJob.class, folder));
  }

  @ParameterizedTest
  @MethodSource("nativeAbis")
  void nothingStallsOnASlowLink(MpiLauncher launcher) throws IOException {
    Commands.complete(stalls(launcher, "auto"), launcher, "rank 0 passed", "rank 1 passed");
    // All hosts have one kernel, so a library might have found a way round the link.
    String counters = cluster.shell("node1", "tc -s qdisc show dev eth0");
    Matcher sent = Pattern.compile("Sent (\\d+) bytes.*overlimits (\\d+)").matcher(counters);
    assertThat(sent.find()).as(counters).isTrue();
    assertThat(Long.parseLong(sent.group(1))).isGreaterThan(3_000_000);
    assertThat(Long.parseLong(sent.group(2))).isPositive();
  }

  @Test
  void theResultStallsOnASlowLinkWithProgressOff() throws IOException {
    MpiLauncher launcher = openMpis().get(0);
    Commands.complete(stalls(launcher, "off"), launcher, "rank 0 passed");
  }
}
