package io.gangway.compat.cluster;

import static io.gangway.compat.cluster.Commands.concat;
import static io.gangway.compat.cluster.Commands.words;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Debian's Slurm with munge, from the packages that the scripts unpack, in a cluster of its own.
 */
final class Slurm implements AutoCloseable {
  private static final String CONFIGURATION =
      """
      ClusterName=gangway
      SlurmctldHost=node1(%2$s)
      SlurmUser=root
      StateSaveLocation=%1$s/state
      SlurmdSpoolDir=%1$s/spool
      SlurmdPidFile=%1$s/slurmd.pid
      SlurmctldLogFile=%1$s/slurmctld.log
      SlurmdLogFile=%1$s/slurmd.log
      TmpFS=%1$s
      MailProg=/bin/true
      ProctrackType=proctrack/linuxproc
      TaskPlugin=task/affinity
      SelectType=select/cons_tres
      SlurmdParameters=config_overrides
      SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
      NodeName=%3$s CPUs=2 RealMemory=1024
      PartitionName=all Nodes=ALL Default=YES
      """;

  private static final String START =
      """
      mkdir /run/munge
      mungekey --keyfile /run/munge/key
      munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
      slurmctld
      """;

  /** Unlike sbatch --wait, which asks ever more rarely, this notices the end at once. */
  private static final String SUBMIT =
      """
      cd "$0"
      job=$(sbatch --parsable --output=output "$@")
      while [ -n "$(squeue --noheader --jobs="$job")" ]; do sleep 0.1; done
      cat output
      scontrol show job "$job" | grep -q JobState=COMPLETED
      """;

  private final Cluster cluster;
  private final Path configuration;

  private Slurm(String controller, String nodes, String... hosts) throws IOException {
    String home = System.getProperty("user.home");
    Path cache = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home + "/.cache"));
    Path files = cache.resolve("gangway/slurm/usr");
    assumeTrue(Files.exists(files), "needs Debian's Slurm, which scripts/test unpacks as " + files);
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two processors");
    cluster = new Cluster(files.toString(), hosts);
    configuration = cluster.sharedFolder().resolve("slurm.conf");
    try {
      Files.writeString(
          configuration, CONFIGURATION.formatted(cluster.localDisk(), controller, nodes));
      // Version 2 would make groups on the real machine. Version 1 is not used unless asked for.
      Files.writeString(configuration.resolveSibling("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
      String export = "export SLURM_CONF='" + configuration + "'\n";
      cluster.shell(Cluster.FIRST, export + START);
      for (String host : hosts) {
        cluster.shell(host, export + "slurmd");
      }
      cluster.shell(
          Cluster.FIRST, export + "until [ \"$(sinfo -h -o %t)\" = idle ]; do sleep 0.1; done");
    } catch (IOException | AssertionError e) {
      cluster.close();
      throw e;
    }
  }

  /** One node of two CPUs, whose daemons talk through loopback. */
  static Slurm onLoopback() throws IOException {
    return new Slurm("127.0.0.1", "node1 NodeAddr=127.0.0.1", "node1");
  }

  static Slurm onTwoHosts() throws IOException {
    return new Slurm("node1", "node[1-2]", "node1", "node2");
  }

  Cluster cluster() {
    return cluster;
  }

  /** Describes a command of a user who has loaded no module. */
  JobBuilder command(MpiLauncher launcher, List<String> command) {
    return cluster
        .on(Cluster.FIRST, launcher, command)
        .environment("SLURM_CONF", configuration.toString())
        .environment("JAVA_HOME", Commands.JAVA_HOME)
        .environment("PATH", Commands.JAVA_HOME + "/bin:/usr/bin:/bin")
        .withoutEnvironment("LD_LIBRARY_PATH");
  }

  /** Describes srun after the shell commands that choose the library. */
  JobBuilder srun(MpiLauncher launcher, String choice, String options, List<String> program) {
    return command(
        launcher,
        concat(List.of("sh", "-ec", choice + "\nexec srun \"$@\"", "sh"), words(options), program));
  }

  /** Runs a batch job in a folder. It fails unless Slurm calls the job completed. */
  JobResult sbatch(Path folder, List<String> arguments, UnaryOperator<JobBuilder> settings) {
    List<String> submit = concat(List.of("sh", "-ec", SUBMIT, folder.toString()), arguments);
    return settings.apply(command(MpiLauncher.all().get(0), submit)).run();
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }
}
