package io.gangway.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.bridge.load.Abi;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.LoadedLibrary;
import io.gangway.bridge.load.Loader;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import io.gangway.junit.RunningJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which library a rank loads, under real launchers, and what it is told when none fits. */
class LoadingTest {
  private static final String ALL = "io.gangway.junit.MpiLauncher#all";
  private static final String FAMILIES = "io.gangway.compat.support.OnePerFamily#launchers";
  private static final String LIBMPI = "GANGWAY_LIBMPI";

  /** Prints the world's size and the library; with an argument, it then waits to be killed. */
  public static final class Report {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            mpi.world().barrier();
            System.out.println("world of " + mpi.world().size() + " on " + Loader.load(null));
            if (args.length > 0) {
              Thread.sleep(Long.MAX_VALUE);
            }
          });
    }
  }

  /** Brings a library in with local scope, as a JNI solver that links MPI does. */
  public static final class SolverFirst {
    public static void main(String[] args) {
      System.load(args[0]);
      System.out.println(Loader.load(null));
    }
  }

  /** Loads the library and its shim, and does nothing else. */
  public static final class OnlyLoad {
    public static void main(String[] args) {
      Loader.load(null);
    }
  }

  /** Starts MPI and ends it. */
  public static final class OnlyStart {
    public static void main(String[] args) {
      Mpi.run(mpi -> mpi.world().barrier());
    }
  }

  private static MpiLauncher any() {
    return MpiLauncher.all().get(0);
  }

  private static String libraryOf(MpiLauncher launcher) throws IOException {
    return launcher.library().orElseThrow().toRealPath().toString();
  }

  private static List<MpiLauncher> otherFamily(MpiLauncher launcher) {
    List<MpiLauncher> others =
        MpiLauncher.all().stream()
            .filter(other -> other.family() != launcher.family() && !other.standardAbi())
            .toList();
    assumeFalse(others.isEmpty(), "needs an MPI of each family");
    return others;
  }

  private static void assertRefused(JobResult result, String... words) {
    assertThat(result.exitCode()).as(result.output()).isNotZero();
    assertThat(result.output()).contains(words).doesNotContain("world of 1 on", "hs_err");
  }

  @MpiTest
  void launchersOwnLibraryIsChosenWithNoSettings(MpiLauncher launcher) throws IOException {
    LoadedLibrary loaded = Loader.load(null);
    assertThat(loaded.path()).hasToString(libraryOf(launcher));
    if (launcher.standardAbi()) {
      assertThat(loaded.abi()).isEqualTo(Abi.STANDARD);
    } else {
      assertThat(loaded.abi().name()).isEqualTo(launcher.family().name());
      assertThat(System.getenv(LIBMPI)).isNull();
      assertThat(loaded.reason()).contains("the launcher that started this rank");
    }
  }

  /** Each of these costs every rank milliseconds, and another JNA on the class path may be old. */
  @ParameterizedTest
  @MethodSource(FAMILIES)
  void loadingStartsNothingThatIsSlowInColdJvm(MpiLauncher launcher, @TempDir Path folder)
      throws IOException {
    Path log = folder.resolve("classes.log");
    JobBuilder job = launcher.job().jvmArgs("-Xlog:class+load:file=" + log + ":none");
    job.java(1, OnlyLoad.class).run().assertSuccess();
    List<String> classes =
        Files.readAllLines(log).stream()
            .map(line -> line.split(" ", 2)[0])
            .dropWhile(name -> !name.equals(Loader.class.getName()))
            .toList();
    assertThat(classes).contains(LoadedLibrary.class.getName());
    assertThat(classes)
        .noneMatch(name -> name.matches("io\\.gangway\\..*\\$\\$Lambda.*|com\\.sun\\.jna\\..*"))
        .noneMatch(name -> name.matches("java\\.util\\.(logging\\.|regex\\.|Formatter).*"))
        .doesNotContain("java.security.SecureRandom", "java.lang.ProcessHandleImpl");
  }

  /** ImageJ, for one, brings its own. This one has none of the methods that a later one has. */
  @Test
  void oldJnaMayComeFirstOnTheClassPath(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Native.java"), "package com.sun.jna; public class Native {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-d", folder.toString(), source.toString()))
        .isZero();
    String classPath = folder + ":" + System.getProperty("java.class.path");
    any().job().classPath(classPath).java(1, OnlyStart.class).run().assertSuccess();
  }

  @MpiTest
  void laterLoadMayNameOnlyTheSameLibrary(MpiLauncher launcher) {
    assertThat(Loader.load(launcher.library().orElseThrow().toString()))
        .isSameAs(Loader.load(null));
    assertThatThrownBy(() -> Loader.load("/other/libmpi.so"))
        .isInstanceOf(LoadException.class)
        .hasMessageContainingAll("/other/libmpi.so", Loader.load(null).path().toString());
  }

  /** The JVM finds a null by taking SIGSEGV, which UCX claims unless it is told not to. */
  @MpiTest
  void nullDereferencesInHotLoopAreExceptions(Communicator world) {
    int caught = 0;
    long length = 0;
    for (int i = 1; i <= 200_000; i++) {
      try {
        length += lengthOf(i % 1000 == 0 ? null : "x");
      } catch (NullPointerException e) {
        caught++;
      }
    }
    assertThat(length).isEqualTo(199_800);
    assertThat(world.allReduce(caught, Op.SUM)).isEqualTo(200 * world.size());
  }

  private static int lengthOf(String text) {
    return text.length();
  }

  @ParameterizedTest
  @MethodSource(ALL)
  void runWithoutLauncherIsJobOfOneRank(MpiLauncher launcher) throws IOException {
    JobBuilder job = launcher.job().withoutLauncher().java(1, Report.class);
    if (!launcher.standardAbi()) {
      Path library = launcher.library().orElseThrow();
      job.environment(LIBMPI, "")
          .environment("PATH", launcher.path().getParent() + ":" + System.getenv("PATH"));
      // Debian's two share their folders, so no search path can tell them apart.
      if (launcher.path().startsWith("/usr/bin")) {
        job.environment(LIBMPI, library.toString());
      }
    }
    assertThat(job.environment("SLURM_NTASKS", "4").run().assertSuccess().stdout())
        .contains("world of 1 on", libraryOf(launcher));
  }

  /** Each library meets one foreign launcher, because each reacts to one in its own way. */
  @ParameterizedTest
  @MethodSource(ALL)
  void foreignLauncherNamesBothSidesAndTheCure(MpiLauncher owner) throws IOException {
    MpiLauncher foreign = otherFamily(owner).get(0);
    JobResult result =
        foreign.job().environment(LIBMPI, libraryOf(owner)).java(2, Report.class).run();
    assertRefused(
        result,
        "do not belong together",
        "Launcher: " + foreign.path().toRealPath().getParent(),
        "Library:  " + libraryOf(owner),
        "leave GANGWAY_LIBMPI and gangway.libmpi unset",
        foreign.library().orElseThrow().toString());
  }

  @ParameterizedTest
  @MethodSource(FAMILIES)
  void badExplicitChoiceNeverFallsThrough(MpiLauncher launcher, @TempDir Path folder) {
    String absent = folder.resolve("libmpi.so").toString();
    assertRefused(
        launcher.job().environment(LIBMPI, absent).java(2, Report.class).run(),
        absent,
        "no such file",
        "GANGWAY_LIBMPI names it");
  }

  @Test
  void propertyOutranksTheVariable() throws IOException {
    JobResult result =
        any()
            .job()
            .withoutLauncher()
            .environment(LIBMPI, "/absent")
            .jvmArgs("-Dgangway.libmpi=" + libraryOf(any()))
            .java(1, Report.class)
            .run();
    assertThat(result.assertSuccess().stdout()).contains("the system property gangway.libmpi");
  }

  @Test
  void libraryAlreadyInTheProcessIsUsedAndExcludesOthers() throws IOException {
    String present = libraryOf(otherFamily(any()).get(0));
    JobBuilder job =
        any()
            .job()
            .withoutLauncher()
            .environment("UCX_ERROR_SIGNALS", "")
            .java(1, SolverFirst.class, present);
    assertRefused(job.environment(LIBMPI, libraryOf(any())).run(), present + " already");
    assertThat(job.environment(LIBMPI, "").run().assertSuccess().stdout())
        .contains(present, "in this process already");
  }

  @Test
  void noLibraryListsWhatWasTriedAndHowToGetOne(@TempDir Path folder) throws IOException {
    assertRefused(
        NoMpi.job(folder).java(1, Report.class).run(),
        "No MPI library was found",
        "LD_LIBRARY_PATH",
        "neither is on PATH",
        "libmpi.so.40",
        "apt-get install");
  }

  @Test
  @Tag("slow")
  void manyRanksLeaveNoFileEvenWhenKilled(@TempDir Path temporary, @TempDir Path home) {
    // Hydra keeps no session folder, so killing it leaves nothing of its own either.
    MpiLauncher launcher =
        OnePerFamily.launchers().stream()
            .filter(candidate -> candidate.family() == MpiLauncher.Family.MPICH)
            .findFirst()
            .orElse(any());
    JobBuilder builder =
        launcher
            .job()
            .jvmArgs("-Djava.io.tmpdir=" + temporary, "-Duser.home=" + home)
            .withoutEnvironment("XDG_CACHE_HOME")
            .timeLimit(Duration.ofMinutes(3))
            .java(16, Report.class, "wait");
    try (RunningJob job = builder.start()) {
      job.awaitOutput("world of 16");
      job.processes().stream()
          .filter(process -> process.info().command().orElse("").endsWith("/java"))
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
      assertThat(job.await().exitCode()).isNotZero();
    }
    assertThat(temporary).isEmptyDirectory();
    assertThat(home).isEmptyDirectory();
  }

  /** Hydra would let the other rank wait in MPI_Init for ever. */
  @Test
  void rankThatCannotLoadEndsTheJobUnderHydra() {
    List<MpiLauncher> hydras =
        OnePerFamily.launchers().stream()
            .filter(launcher -> launcher.family() == MpiLauncher.Family.MPICH)
            .toList();
    assumeFalse(hydras.isEmpty(), "needs an MPI of the MPICH family");
    JobResult result =
        hydras
            .get(0)
            .job()
            .command(
                2,
                "sh",
                "-c",
                "[ \"$PMI_RANK\" = 0 ] || export " + LIBMPI + "=/absent; exec \"$@\"",
                "sh",
                DistributionTest.JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                Report.class.getName())
            .run();
    assertRefused(result, "Cannot use /absent", "could not start MPI, which ends the job");
  }

  @Test
  void noexecTemporaryFolderNamesTheCure(@TempDir Path folder) {
    // The mount is private to this one process, and goes with it.
    String script =
        "unshare -rm sh -c 'mount -t tmpfs -o noexec none \"$0\" && echo mounted && \"$@\"' \"$@\"";
    JobResult result =
        any()
            .job()
            .withoutLauncher()
            .command(
                1,
                "sh",
                "-c",
                script,
                "sh",
                folder.toString(),
                DistributionTest.JAVA,
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Report.class.getName())
            .run();
    assumeTrue(result.stdout().startsWith("mounted"), "cannot mount: " + result.stderr());
    assertRefused(result, folder + " is mounted noexec", "-Djava.io.tmpdir=FOLDER");
  }
}
