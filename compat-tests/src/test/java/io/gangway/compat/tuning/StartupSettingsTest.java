package io.gangway.compat.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.compat.support.Intel;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import io.gangway.junit.MpiTest;
import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class StartupSettingsTest {
  /** Above every library's default eager limit, and below the 32 KiB that the profile asks for. */
  private static final int MESSAGE_BYTES = 24_000;

  /** Tells rank 0 whether its send completes while rank 1 is in MPI but has posted no receive. */
  private static boolean sendCompletesEarly(Communicator world) {
    Data message = Data.of(new byte[MESSAGE_BYTES]);
    Request send = world.rank() == 0 ? world.sendAsync(message, 1, 0) : null;
    for (int i = 0; i < 20; i++) {
      world.barrier();
    }
    boolean early = send != null && send.test().isPresent();
    world.barrier();
    if (send == null) {
      world.receive(message, 0, 0);
    } else {
      send.await();
    }
    return early;
  }

  @MpiTest
  void byDefaultTheSendWaitsForItsReceive(Communicator world, MpiLauncher launcher) {
    assumeFalse(Intel.is(launcher), "Intel MPI takes in a message of any length with no receive");
    assertThat(sendCompletesEarly(world)).isFalse();
  }

  /** Takes a variable for the builder. Reads every variable while MPI runs, and afterwards. */
  static final class Tuned {
    public static void main(String[] args) {
      Mpi mpi = Mpi.builder().variable(args[0], args[1]).init();
      boolean first = mpi.world().rank() == 0;
      boolean early = sendCompletesEarly(mpi.world());
      Tuning tuning = Tuning.open();
      if (first) {
        System.out.println("early: " + early);
        tuning.settings().forEach(s -> System.out.println(s.name() + ": " + s.outcome()));
        System.out.println(args[2] + " is " + tuning.controlVariable(args[2]).read());
        System.out.println("write: " + tuning.controlVariable(args[0]).write(args[1]));
      }
      long running = first ? readable(tuning) : 0;
      mpi.finish();
      if (first) {
        System.out.println("all read: " + (running > 300 && readable(tuning) > 300));
      }
    }

    private static long readable(Tuning tuning) {
      long count = 0;
      for (ControlVariable variable : tuning.controlVariables()) {
        try {
          count += variable.read().count() > 0 ? 1 : 0;
        } catch (MpiException expected) {
          // The library has withdrawn it.
        }
      }
      return count;
    }
  }

  private static List<String> eagerLimits(MpiLauncher launcher) {
    if (launcher.family() == Family.OPEN_MPI) {
      return List.of("btl_vader_eager_limit");
    }
    if (launcher.name().startsWith("mpich-4.0")) {
      return List.of("env.UCX_RNDV_THRESH");
    }
    String cells = launcher.name().startsWith("mvapich") ? "MVP_SHM_POSIX" : "SHM_POSIX_IQUEUE";
    return List.of(
        "MPIR_CVAR_CH4_" + cells + "_CELL_SIZE",
        "MPIR_CVAR_CH4_PACK_BUFFER_SIZE",
        "MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD");
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void settingsChangeBehaviourAndTheUsersEnvironmentWins(MpiLauncher launcher, @TempDir Path folder)
      throws IOException {
    assumeFalse(Intel.is(launcher), ControlVariablesTest.NO_CHOICES);
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    String contested = openMpi ? "btl_tcp_free_list_num" : "MPIR_CVAR_BCAST_INTRA_ALGORITHM";
    String built = openMpi ? "coll_tuned_bcast_algorithm" : "MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM";
    // The library turns this name into its number itself, which checks Gangway's numbering too.
    String explicit = openMpi ? "9" : "scatter_ring_allgather";
    Path profile = folder.resolve("job.properties");
    Files.writeString(
        profile,
        "profile.library = Other MPI 1.0\r\n"
            + (contested + " = " + (openMpi ? "5" : "binomial") + "\r\n")
            + "env.GANGWAY_TEST_VALUE = 1\r\n"
            + "only_in_other_mpi = 1\r\n"
            + "coll_tuned_use_dynamic_rules = Yes\r\n"
            + "pml_cm_free_list_num = 5\r\n"
            + String.join(" = 32k\r\n", eagerLimits(launcher))
            + " = 32k\r\n");

    JobResult result =
        launcher
            .job()
            .environment("GANGWAY_PROFILE", profile.toString())
            .environment((openMpi ? "OMPI_MCA_" : "") + contested, explicit)
            .java(2, Tuned.class, built, openMpi ? "binomial" : "pairwise", contested)
            .run()
            .assertSuccess();

    assertThat(result.stdout().lines())
        .contains(
            "early: true",
            contested + ": OVERRIDDEN",
            contested + " is " + (openMpi ? 9 : 5),
            built + ": VERIFIED",
            "write: " + (openMpi ? "NEW_OBJECTS" : "IMMEDIATE"),
            "pml_cm_free_list_num: " + (openMpi ? "UNUSED" : "NOT_TAKEN"),
            "env.GANGWAY_TEST_VALUE: UNVERIFIED",
            "only_in_other_mpi: NOT_TAKEN",
            "all read: true");
    for (String name : eagerLimits(launcher)) {
      assertThat(result.stdout())
          .contains(name + (name.startsWith("env.") ? ": UN" : ": ") + "VERIFIED");
    }
    assertThat(result.stderr())
        .containsOnlyOnce("the profile was made for Other MPI 1.0, but this job runs on")
        .containsPattern("job.properties:2: .* is overridden: .*=" + explicit)
        .contains("job.properties:3: env.GANGWAY_TEST_VALUE = 1 is set, but unverified")
        .contains("job.properties:4: only_in_other_mpi = 1 did not take");
    assertThat(result.stderr().contains("only new communicators")).isEqualTo(openMpi);
  }

  /** Tries each profile before init, then starts with a builder's variable that comes too late. */
  static final class Refused {
    public static void main(String[] args) {
      for (String profile : List.of(args).subList(2, args.length)) {
        System.setProperty("gangway.profile", profile);
        try {
          Tuning.open().close();
        } catch (MpiException e) {
          System.out.println(e.errorClass() + " " + e.reason());
        }
      }
      System.clearProperty("gangway.profile");
      Mpi.builder()
          .variable(args[0], "12345")
          .variable(args[1], "binomial")
          .run(mpi -> System.out.println(Tuning.open().settings()));
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void aBadProfileNamesItsLineAndTheCure(MpiLauncher launcher, @TempDir Path folder)
      throws IOException {
    assumeFalse(Intel.is(launcher), ControlVariablesTest.NO_CHOICES);
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    String size = openMpi ? "btl_tcp_eager_limit" : "MPIR_CVAR_BCAST_SHORT_MSG_SIZE";
    String foreign = openMpi ? "MPIR_CVAR_NOLOCAL" : "btl_tcp_eager_limit";

    String rules =
        openMpi ? "coll_tuned_dynamic_rules_filename" : "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE";

    JobResult result =
        launcher
            .job()
            .java(
                1,
                Refused.class,
                size,
                openMpi ? "coll_tuned_bcast_algorithm" : "MPIR_CVAR_BCAST_INTRA_ALGORITHM",
                Files.writeString(folder.resolve("name"), "\n" + size + "x = 1").toString(),
                Files.writeString(folder.resolve("value"), "#\n\n" + size + " = big").toString(),
                Files.writeString(folder.resolve("foreign"), foreign + " = 1").toString(),
                folder.resolve("missing").toString(),
                Files.writeString(
                        folder.resolve("rules"),
                        "profile.library = Other MPI 1.0\n"
                            + rules
                            + " = "
                            + folder.resolve("absent"))
                    .toString())
            .run()
            .assertSuccess();

    assertThat(result.stdout())
        .containsPattern("ARGUMENT .*/name:2: .* has no control variable .* Did you mean " + size)
        .containsPattern("/value:3: " + size + " cannot be 'big'. It takes an integer from")
        .containsPattern("/foreign:1: .* The name is for " + (openMpi ? "MPICH" : "Open MPI"))
        .contains("/missing does not exist")
        .containsPattern("ARGUMENT .*/rules:2: " + rules + " names .*/absent, which does not exist")
        .contains(openMpi ? "UNUSED, reason=it needs coll_tuned_use_dynamic_rules" : "VERIFIED")
        .contains(openMpi ? "NOT_TAKEN, reason=the library has '65536'. It had" : "=VERIFIED");
  }
}
