package io.gangway.compat.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.compat.support.GangwayRun;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.Page;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways to start a program that is written for MPJ Express, which is the one in its manual. */
@Tag("slow")
class MpjTest {
  private static final Path HOME = Page.ROOT.resolve("cli/target/gangway");
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  @TempDir private static Path folder;

  @BeforeAll
  static void build() throws IOException {
    Page.of("docs/mpj.md").save("Sum.java", folder);
    Files.writeString(
        folder.resolve("Other.java"),
        "class Other { public static void main(String[] a) throws Exception {"
            + " mpi.MPI.Init(a); mpi.MPI.COMM_WORLD.getRank(); } }");
    Files.writeString(
        folder.resolve("Mixed.java"),
        """
        import mpi.*;
        class Mixed {
          public static void main(String[] args) {
            MPI.Init(args);
            if (args[0].equals("0")) MPI.COMM_WORLD.Send(new int[2], 0, 2, MPI.INT, 1, 0);
            else MPI.COMM_WORLD.Recv(new long[1], 0, 1, MPI.LONG, 0, 0);
          }
        }
        """);
    Files.writeString(
        folder.resolve("Again.java"),
        """
        import mpi.*;
        class Again {
          public static void main(String[] args) {
            int[] sum = {1};
            for (int round = 0; round < 3; round++) {
              MPI.Init(args);
              MPI.COMM_WORLD.Allreduce(sum, 0, sum, 0, 1, MPI.INT, MPI.SUM);
              MPI.Finalize();
            }
            System.out.println(sum[0] + " " + MPI.Initialized());
            if (args[0].equals("1")) System.exit(0);
          }
        }
        """);
    Files.writeString(
        folder.resolve("Pieces.java"),
        """
        import mpi.*;
        class Pieces {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            System.out.print("begun by " + args[0]);
            MPI.COMM_WORLD.Barrier();
            Thread.sleep(100);
            System.out.printf(", ended by %s%n", args[0]);
            MPI.Finalize();
            Thread.sleep(100);
            if (args[0].equals("0")) System.out.print("no end");
          }
        }
        """);
    Files.writeString(
        folder.resolve("Late.java"),
        """
        import mpi.*;
        class Late {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Object[] box = {"x"};
            MPI.COMM_WORLD.Barrier();
            if (MPI.COMM_WORLD.Rank() == 1) Thread.sleep(1000);
            if (MPI.COMM_WORLD.Rank() == 1) MPI.COMM_WORLD.Send(box, 0, 1, MPI.OBJECT, 0, 7);
            else MPI.COMM_WORLD.Recv(box, 0, 1, MPI.OBJECT, 1, 7);
            MPI.Finalize();
          }
        }
        """);
    String classes = folder.resolve("my classes").toString();
    tool(
        "javac",
        "-cp",
        HOME + "/lib/mpj.jar",
        "-d",
        classes,
        folder + "/Sum.java",
        folder + "/Late.java");
    tool(
        "javac",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        classes,
        folder + "/Other.java");
    tool("jar", "-cfe", folder + "/sum.jar", "Sum", "-C", classes, "Sum.class");
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static JobResult run(MpiLauncher launcher, String line) {
    JobBuilder job =
        launcher.job().withoutLauncher().command(1, "bash", "-c", line).directory(folder);
    return GangwayRun.unaided(job, launcher, folder.resolve("cache"))
        .environment("MPJ_HOME", HOME.toString())
        .environment("PATH", HOME + "/bin:" + System.getenv("PATH"))
        .environment("GANGWAY_LIBMPI", launcher.library().orElseThrow().toString())
        .run();
  }

  private static JobResult run(String line) {
    return run(OneLibrary.launcher(), line);
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void mpjrunPassesThreeArgumentsFirst(MpiLauncher launcher) {
    JobResult result =
        run(
            launcher,
            "$MPJ_HOME/bin/mpjrun.sh -np 2 -dev niodev -Xss2m -cp 'my classes' Sum 'a b'");
    assertThat(result.assertSuccess().stdout()).contains("a b: 1 from rank 0 of 2");
  }

  @Test
  void theStarterRunsAJarInAnotherFolderWithFlagsAfterIt() {
    String line =
        "cd / && " + JAVA + " -jar $MPJ_HOME/lib/starter.jar -wdir $OLDPWD -jar sum.jar -np 3 -h";
    assertThat(run(line).assertSuccess().stdout()).contains("-h: 3 from rank 0 of 3");
  }

  @Test
  void gangwayRunPicksTheJarAndTraces() {
    assertThat(run("gangway run --dry-run -n 1 sum.jar").stdout()).contains("/mpj.jar:");
    assertThat(run("gangway run --dry-run -n 1 -cp 'my classes' Other").stdout())
        .contains("classic-api")
        .doesNotContain("mpj.jar", "Launch");
    assertThat(run("gangway run -n 2 --trace trace Sum.java x").assertSuccess().stdout())
        .contains("x: 1 from rank 0 of 2", "Sum.main(Sum.java:");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void initMayFollowFinalizeAndSoMayAnExit(MpiLauncher launcher) {
    JobResult result = run(launcher, "gangway run -n 2 Again.java").assertSuccess();
    assertThat(result.stdout().lines()).containsExactly("8 false", "8 false");
    assertThat(result.stderr()).doesNotContain("exiting before");
  }

  @Test
  void linesOfDifferentRanksDoNotMix() {
    assertThat(run("gangway run -n 2 Pieces.java").assertSuccess().stdout().lines())
        .containsExactlyInAnyOrder("begun by 0, ended by 0", "begun by 1, ended by 1", "no end");
  }

  @Test
  void explainNamesALateSenderAndBothLines() {
    String line =
        "GANGWAY_TRACE=late mpjrun.sh -np 2 -cp 'my classes' Late && gangway explain late";
    assertThat(run(line).assertSuccess().stdout())
        .contains("late-sender, rank 1", "Where:    Late.main(Late.java:8)", "(Late.java:9)");
  }

  @Test
  void verifyingNamesItsLines() {
    assertThat(run("gangway run -n 2 --verify Mixed.java").output())
        .contains("type mismatch", "(Mixed.java:5)", "(Mixed.java:6)");
  }

  @Test
  void aProgramIsToldWhichJarItNeeds() {
    JobResult mpj = run(JAVA + " -cp \"$(gangway classpath):my classes\" Sum");
    assertThat(mpj.exitCode()).isNotZero();
    assertThat(mpj.stderr()).contains("written for MPJ Express", "'gangway classpath --mpj'");
    assertThat(run(JAVA + " -cp \"$(gangway classpath --mpj):my classes\" Other").stderr())
        .contains("written for Open MPI's Java bindings", "'gangway classpath'");
    JobResult both =
        run(
            JAVA
                + " -cp \"$MPJ_HOME/lib/mpj.jar:$(gangway classpath):my classes\" Sum 0 1 smpdev y");
    assertThat(both.assertSuccess().output()).contains("more than one package mpi", "y: 0 from");
  }
}
