package io.gangway.compat.run;

import static io.gangway.compat.support.GangwayRun.GANGWAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.ClassPrepareRequest;
import io.gangway.compat.support.GangwayRun;
import io.gangway.compat.support.Intel;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The distribution's {@code gangway run}, as typed into a shell. */
@Tag("slow")
class RunTest {
  private static final String INSTALLATIONS =
      "io.gangway.compat.support.OnePerInstallation#launchers";
  private static final String FAMILIES = "io.gangway.compat.support.OnePerFamily#launchers";
  private static final String PROBE = " -cp \"$CLASSES\" " + Probe.class.getName();

  @TempDir static Path home;
  private static Path folder;

  @BeforeAll
  static void saveHello() throws IOException {
    folder = Files.createDirectory(home.resolve("it's my job"));
    GangwayRun.saveHello(folder);
  }

  /** Describes a shell's command line, for which the library's launcher is the first on PATH. */
  private static JobBuilder shell(MpiLauncher launcher, String line) throws Exception {
    Path bin = launcher.path().getParent();
    // Debian keeps both families in one folder.
    if (launcher.path().getFileName().toString().contains(".")) {
      bin = Files.createTempDirectory(home, "bin");
      String script = "#!/bin/sh\nexec '" + launcher.path() + "' \"$@\"\n";
      assertThat(Files.writeString(bin.resolve("mpirun"), script).toFile().setExecutable(true))
          .isTrue();
    }
    JobBuilder job = launcher.job().withoutLauncher().command(1, "sh", "-c", line);
    Path classes = Path.of(Probe.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return GangwayRun.unaided(job, launcher, home.resolve("my cache"))
        .environment("PATH", bin + ":" + Path.of(GANGWAY).getParent() + ":/usr/bin:/bin")
        .environment("CLASSES", classes.toString())
        .directory(folder);
  }

  static Stream<MpiLauncher> familiesAndIntel() {
    return MpiLauncher.all().stream().filter(new OnePerFamily().or(Intel::is));
  }

  /** Usually an MPICH, which starts soonest and needs the most help. */
  private static MpiLauncher any() {
    List<MpiLauncher> families = OnePerFamily.launchers();
    return families.get(families.size() - 1);
  }

  @ParameterizedTest
  @MethodSource(INSTALLATIONS)
  void theReadmesExampleRunsWithNoOtherFlag(MpiLauncher launcher) throws Exception {
    JobResult result = shell(launcher, "gangway run -n 2 Hello.java").run().assertSuccess();
    assertThat(result.stdout()).contains("rank 0 of 2", "rank 1 of 2").hasLineCount(2);
    assertThat(result.stderr()).doesNotContain("gangway", "WARNING");
  }

  @ParameterizedTest
  @MethodSource("familiesAndIntel")
  void ranksGetTheirInputArgumentsAndProcessorsAndTheStatusIsTheJobs(MpiLauncher launcher)
      throws Exception {
    String line =
        "head -c 1000000 /dev/zero | gangway run -n 2 --mpirun \"$MPIRUN\" --tag-output"
            + " -J'-Dgiven=a b'"
            + PROBE
            + " fail -n '' : \"it's\" -- --help @x";
    JobResult result =
        shell(OneLibrary.launcher(), line).environment("MPIRUN", "" + launcher.path()).run();
    assertThat(result.exitCode()).as(result.output()).isEqualTo(3);
    assertThat(result.stdout())
        .containsPattern("(?m)^\\[.*0\\].*rank 0 of 2 read 1000000 bytes")
        .containsPattern("(?m)^\\[.*1\\].*rank 1 of 2 read 0 bytes")
        .contains("rank 1 got [fail, -n, , :, it's, --, --help, @x] and a b")
        .contains("rank 1 may use " + Probe.allowedCpus() + "\n");
  }

  @Test
  void thePrintedCommandRunsACrowdedJob() throws Exception {
    assumeTrue(Probe.allowedCpus().matches("\\D+0\\b.*"), "needs processor 0");
    String line =
        "taskset -c 0 gangway run --dry-run -n 3 -J -Dgiven=1"
            + PROBE
            + " \"\\$a 'b'\" >job && sh job";
    assertThat(shell(OneLibrary.launcher(), line).run().assertSuccess().stdout())
        .contains("rank 2 got [$a 'b'] and 1", "rank 2 has polled collectives");
  }

  @Test
  void aTraceIsExplainedAndAnEarlierOneIsNot() throws Exception {
    JobResult traced = shell(any(), "gangway run -n 2 --trace 'my trace'" + PROBE + " late").run();
    String explained = shell(any(), "gangway explain 'my trace'").run().assertSuccess().stdout();
    assertThat(explained).containsIgnoringCase("rank 1");
    assertThat(traced.assertSuccess().stdout()).endsWith(explained);

    JobResult failed =
        shell(any(), "gangway run -n 1 --trace 'my trace' -J-XX:+Absent Hello.java").run();
    assertThat(failed.exitCode()).isNotZero();
    assertThat(failed.output()).contains("no rank has recorded").doesNotContain(explained);
  }

  @Test
  void aJobIsVerifiedWhileItsProfileIsRecorded() throws Exception {
    String line = "GANGWAY_TRACE_MODE=profile gangway run -n 2 --verify --trace both" + PROBE;
    JobResult result = shell(any(), line + " late").run().assertSuccess();
    assertThat(result.stdout())
        .contains("late-to-collective, rank 1")
        .contains("Profile: ", "MPI_Barrier (verifying)", "(Probe.java:");
    assertThat(result.stderr()).doesNotContain("verify");
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aTuningProfileReachesTheRanksWhichTellWhatCrowdingUndoes(MpiLauncher launcher)
      throws Exception {
    assumeTrue(Probe.allowedCpus().matches("\\D+0\\b.*"), "needs processor 0");
    Files.writeString(
        folder.resolve("my profile"),
        launcher.name().startsWith("openmpi")
            ? "coll_tuned_allreduce_algorithm = ring\ncoll_tuned_use_dynamic_rules = true\n"
            : "MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM = recursive_doubling\n");
    String line = "GANGWAY_PROFILE='my profile' taskset -c 0 gangway run -n %d" + PROBE + " x";
    assertThat(shell(launcher, line.formatted(1)).run().assertSuccess().output())
        .contains("rank 0 applied VERIFIED")
        .doesNotContain("no effect");
    assertThat(shell(launcher, line.formatted(2)).run().assertSuccess().output())
        .contains("rank 1 applied UNUSED")
        .containsOnlyOnce("has no effect: GANGWAY_COLLECTIVES=polled");
  }

  @Test
  void aRankThatFailsBeforeItStartsMpiEndsTheJob() throws Exception {
    JobResult result = shell(any(), "echo | gangway run -n 2" + PROBE + " early").run();
    assertThat(result.exitCode()).as(result.output()).isEqualTo(4);
  }

  @Test
  void aMistakeIsOneMessageAndStartsNoRank() throws Exception {
    JobResult result = shell(any(), "gangway run -n 4 Hello").run();
    assertThat(result.exitCode()).isOne();
    assertThat(result.output().strip())
        .hasLineCount(1)
        .contains("no class Hello", "name Hello.java");
  }

  @Test
  void overlappingFirstRunsLeaveArchivesThatLaterRunsUse() throws Exception {
    Path cache = home.resolve("fresh");
    String line =
        """
        gangway run -n 1 Hello.java >one 2>&1 & first=$!
        gangway run -n 1 Hello.java >two 2>&1 && wait $first && cat one two &&
        JAVA_TOOL_OPTIONS=-Xlog:class+load:file=loaded-%p gangway run -n 1 Hello.java &&
        grep -hE ' io.gangway.(cli.Gangway|Mpi) source: shared' loaded-*
        """;
    assertThat(
            shell(any(), line)
                .environment("XDG_CACHE_HOME", "" + cache)
                .run()
                .assertSuccess()
                .stdout())
        .contains("cli.Gangway source: shared", "io.gangway.Mpi source: shared")
        .hasLineCount(5);
    try (Stream<Path> files = Files.walk(cache.resolve("gangway/archives"))) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSize(2)
          .allMatch(file -> file.toString().endsWith(".jsa"));
    }
  }

  @Test
  void aCacheThatCannotBeWrittenOnlyCostsTime() throws Exception {
    JobBuilder job =
        shell(any(), "gangway run -n 1 Hello.java")
            .environment("XDG_CACHE_HOME", folder + "/Hello.java");
    assertThat(job.run().assertSuccess().output().strip()).endsWith("rank 0 of 1").hasLineCount(1);
  }

  /** Runs a job that hangs, in a process group of its own, and checks that a signal ends it all. */
  private static int endWith(MpiLauncher launcher, String kill) throws Exception {
    String line = "exec env --default-signal=INT setsid gangway run -n 2" + PROBE + " hang";
    try (RunningJob job = shell(launcher, line).start()) {
      job.awaitOutput("rank 0 has");
      job.awaitOutput("rank 1 has");
      List<ProcessHandle> processes = job.processes();
      assertThat(processes).hasSizeGreaterThan(3);
      assertThat(new ProcessBuilder("sh", "-c", kill + job.launcher().pid()).start().waitFor())
          .isZero();
      // Before await(), whose end has the test's own guard remove what is left.
      job.launcher().onExit().get(30, TimeUnit.SECONDS);
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(kill.contains("KILL") ? 20 : 0);
      while (processes.stream().anyMatch(RunTest::runs) && System.nanoTime() < deadline) {
        Thread.sleep(20);
      }
      assertThat(processes).noneMatch(RunTest::runs);
      return job.await().exitCode();
    }
  }

  /** A process that has ended and that nobody has collected yet has no command. */
  private static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void ctrlCLeavesNoProcess(MpiLauncher launcher) throws Exception {
    assertThat(endWith(launcher, "kill -s INT -- -")).isEqualTo(130);
  }

  @Test
  void aSignalToTheCommandAloneEndsTheJobToo() throws Exception {
    assertThat(endWith(any(), "kill -s TERM ")).isEqualTo(143);
    assertThat(endWith(any(), "kill -s KILL ")).isEqualTo(137);
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void aDebuggerStopsInOneRankReadsAVariableAndResumes(MpiLauncher launcher) throws Exception {
    Files.writeString(
        folder.resolve("Answer.java"),
        """
        class Answer {
          public static void main(String[] args) {
            io.gangway.Mpi.run(mpi -> {
              int answer = 41 + mpi.world().rank();
              System.out.print(answer + " " + System.getenv("GANGWAY_DEBUG") + "\\n");
            });
          }
        }
        """);
    try (RunningJob job = shell(launcher, "gangway run -n 2 --debug 1 Answer.java").start()) {
      job.awaitOutput("jdb -attach");
      job.awaitOutput("Listening for transport");
      Matcher told =
          Pattern.compile("rank 1 waits .* jdb -attach 127.0.0.1:(\\d+)").matcher(job.output());
      assertThat(told.find()).as(job.output()).isTrue();
      String listener = ":%04X 0+:0000 0A".formatted(Integer.parseInt(told.group(1)));
      assertThat(
              Stream.of("tcp", "tcp6")
                  .flatMap(RunTest::sockets)
                  .filter(Pattern.compile(listener).asPredicate()))
          .singleElement()
          .asString()
          .contains("0100007F:");

      assertThat(readAtLine5(attach(told.group(1)))).isEqualTo(42);
      assertThat(job.await().assertSuccess().output())
          .contains("41 on", "42 on")
          .containsOnlyOnce("waits for a debugger");
    }
  }

  private static Stream<String> sockets(String table) {
    try {
      return Files.readString(Path.of("/proc/net", table)).lines();
    } catch (IOException noIpv6) {
      return Stream.empty();
    }
  }

  private static VirtualMachine attach(String port) throws Exception {
    AttachingConnector connector =
        Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(one -> one.name().endsWith("SocketAttach"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(port);
    return connector.attach(arguments);
  }

  private static int readAtLine5(VirtualMachine rank) throws Exception {
    ClassPrepareRequest loaded = rank.eventRequestManager().createClassPrepareRequest();
    loaded.addClassFilter("Answer");
    loaded.enable();
    while (true) {
      EventSet events = rank.eventQueue().remove();
      for (Event event : events) {
        if (event instanceof ClassPrepareEvent prepared) {
          var line = prepared.referenceType().locationsOfLine(5).get(0);
          rank.eventRequestManager().createBreakpointRequest(line).enable();
        } else if (event instanceof BreakpointEvent stop) {
          StackFrame frame = stop.thread().frame(0);
          int value =
              ((IntegerValue) frame.getValue(frame.visibleVariableByName("answer"))).value();
          events.resume();
          return value;
        }
      }
      events.resume();
    }
  }
}
