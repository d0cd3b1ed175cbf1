package io.gangway.compat.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Hosts with names, clocks and disks of their own, on a switch with no route out. They are unnamed
 * namespaces, which end with all their processes when this is closed or this JVM dies in any way.
 */
final class Cluster implements AutoCloseable {
  /** Where commands start, as on a login node. */
  static final String FIRST = "node1";

  private static final String START =
      """
      trap '' HUP INT TERM
      unshare --net --mount --pid --fork --mount-proc "$0/network.sh" "$0" "$@" 2>&1
      rm -rf "$0"
      """;

  /** Hydra can die of passing an end of input to a rank that has ended, so none comes. */
  private static final String ENTER = "exec \"$@\" <>/run/started";

  private final Path folder;
  private final Process keeper;
  private final long firstProcess;

  /** Makes the hosts, which see the files of {@code extra}, unless it is empty, as part of /usr. */
  Cluster(String extra, String... hosts) throws IOException {
    assumePossible();
    folder = Files.createTempDirectory("gangway-cluster-").toRealPath();
    for (String script : List.of("network.sh", "on.sh", "agent.sh")) {
      try (InputStream text = Cluster.class.getResourceAsStream("/cluster/" + script)) {
        Files.copy(text, folder.resolve(script));
      }
      Files.setPosixFilePermissions(
          folder.resolve(script), PosixFilePermissions.fromString("rwx------"));
    }
    List<String> command = new ArrayList<>(List.of("sh", "-c", START, folder.toString(), extra));
    command.addAll(List.of(hosts));
    keeper = new ProcessBuilder(command).start();
    String line = keeper.inputReader().readLine();
    if (!"ready".equals(line)) {
      close();
      throw new IOException("The hosts could not be made: " + line);
    }
    firstProcess = keeper.children().flatMap(ProcessHandle::children).findAny().orElseThrow().pid();
  }

  private static void assumePossible() {
    assumeTrue(System.getProperty("user.name").equals("root"), "making hosts takes root");
    String probe =
        "unshare --net --mount --pid --time --fork --mount-proc"
            + " ip link add switch type bridge && command -v tc nsenter";
    JobResult result =
        MpiLauncher.all().get(0).job().withoutLauncher().command(1, "sh", "-c", probe).run();
    assumeTrue(
        result.exitCode() == 0,
        "needs namespaces, iproute2 and util-linux 2.36: " + result.stderr().strip());
  }

  /** Returns a new folder that all hosts share. */
  Path sharedFolder() throws IOException {
    return Files.createTempDirectory(folder, "shared-");
  }

  /** Returns a path on which each host has a disk of its own. */
  Path localDisk() {
    return folder.resolve("local");
  }

  /** Describes a command on a host, with the variables that the launcher needs in tests. */
  JobBuilder on(String host, MpiLauncher launcher, List<String> command) {
    List<String> line = new ArrayList<>(List.of("nsenter", "--target", "" + firstProcess));
    line.addAll(List.of("--pid", "--mount", "--net", "env", "--chdir", folder.toString()));
    line.addAll(List.of("sh", "-c", ENTER, "sh", folder + "/on.sh", host));
    line.addAll(command);
    JobBuilder job =
        launcher
            .job()
            .withoutLauncher()
            .command(1, line.toArray(String[]::new))
            .environment("TMPDIR", localDisk().toString())
            .withoutEnvironment("OMPI_MCA_btl_tcp_if_include");
    return launcher.standardAbi() ? job : job.withoutEnvironment("GANGWAY_LIBMPI");
  }

  /** Runs a shell's command line on a host, and returns its output once it has succeeded. */
  String shell(String host, String line) {
    return on(host, MpiLauncher.all().get(0), List.of("sh", "-ec", line))
        .run()
        .assertSuccess()
        .stdout();
  }

  /** Returns the program that stands in for ssh. */
  String agent() {
    return folder + "/agent.sh";
  }

  /** Describes a job with a rank on each host, which the launcher reaches as it would by ssh. */
  JobBuilder mpirun(MpiLauncher launcher, List<String> hosts, List<String> rest) {
    String agent = agent();
    String list = String.join(",", hosts);
    List<String> line = new ArrayList<>(List.of(launcher.path().toString()));
    line.addAll(
        launcher.family() == MpiLauncher.Family.OPEN_MPI
            ? List.of(
                "--mca", "plm_rsh_agent", agent, "--host", list, "--map-by", "node:oversubscribe")
            : List.of("-launcher", "rsh", "-launcher-exec", agent, "-hosts", list));
    line.addAll(List.of("-n", "" + hosts.size()));
    line.addAll(rest);
    return on(FIRST, launcher, line);
  }

  @Override
  public void close() throws IOException {
    List<ProcessHandle> processes = keeper.descendants().toList();
    keeper.getOutputStream().close();
    keeper.onExit().orTimeout(30, TimeUnit.SECONDS).join();
    assertThat(processes).noneMatch(ProcessHandle::isAlive);
    assertThat(folder).doesNotExist();
  }
}
