package io.gangway.compat.communicators;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.Port;
import io.gangway.Program;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class ProcessesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void spawnsJavaAndCPrograms(MpiLauncher launcher) {
    Path child = CCompiler.program(launcher, "/c/communicators/child.c");
    assertThat(run(launcher, "spawn", child.toString())).contains("child ends with MPI running: 1");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void connectsThroughAPort(MpiLauncher launcher) {
    run(launcher, "connect");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void joinsThroughASocket(MpiLauncher launcher) {
    run(launcher, "join");
  }

  @MpiTest
  void servicesAreFoundWhilePublished(Communicator world) {
    if (world.rank() == 0) {
      Port.publish("ocean", "somewhere");
    }
    world.barrier();
    assertThat(Port.lookUp("ocean")).hasValue("somewhere");
    world.barrier();
    if (world.rank() == 0) {
      Port.unpublish("ocean", "somewhere");
      assertThat(Port.lookUp("ocean")).isEmpty();
    }
  }

  @MpiTest
  void badArgumentsAreRefused(Communicator world, Path empty) throws IOException {
    Program missing = Program.command(empty.resolve("missing").toString());
    assertRefused(ErrorClass.SPAWN, "no executable file", () -> world.spawn(missing, 0));
    assertRefused(
        ErrorClass.SPAWN,
        "no executable file",
        () -> world.spawn(Program.command("gangway-missing"), 0));
    assertRefused(
        ErrorClass.SPAWN,
        "not a folder",
        () -> world.spawn(missing.hints(Map.of("wdir", empty + "/gone")), 0));
    assertRefused(ErrorClass.SPAWN, "no public main", () -> Program.java(Members.class));
    assertRefused(ErrorClass.ARGUMENT, "0 ranks", () -> missing.ranks(0));
    assertRefused(ErrorClass.ROOT, "no rank 2", () -> world.spawn(missing, 2));
    assertRefused(ErrorClass.ARGUMENT, "no program", () -> world.spawn(List.of(), world.rank()));
    assertRefused(ErrorClass.PORT, "0 bytes", () -> world.connect(" ", world.rank()));
    assertRefused(ErrorClass.PORT, "5000 bytes", () -> world.accept("p".repeat(5000), 0));
    assertRefused(ErrorClass.ARGUMENT, "without space", () -> Port.lookUp("two words"));
    try (SocketChannel unconnected = SocketChannel.open()) {
      assertRefused(ErrorClass.ARGUMENT, "connected", () -> Port.join(unconnected));
    }
  }

  /** Runs a scenario. A failure is a skip only if the same scenario fails in C. */
  private String run(MpiLauncher launcher, String... scenario) {
    JobResult java =
        launcher
            .job()
            .directory(folder)
            .jvmArgs("-XX:TieredStopAtLevel=1")
            .java(2, DynamicJobs.class, scenario)
            .run();
    if (java.exitCode() != 0) {
      Path probe = CCompiler.program(launcher, "/c/communicators/gaps.c");
      JobResult c = launcher.job().command(2, probe.toString(), scenario[0]).run();
      // Surefire shows a reason beside its test only if it has one line.
      String said = c.output().strip().replaceAll("\\s+", " ");
      assumeTrue(c.exitCode() == 0, launcher + " cannot " + scenario[0] + " in C either: " + said);
    }
    assertThat(java.assertSuccess().stdout()).contains(scenario[0] + " ends with MPI running: 1");
    return java.stdout();
  }
}
