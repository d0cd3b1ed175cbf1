package io.gangway.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gangway.Mpi;
import io.gangway.cli.tune.Job.Run;
import io.gangway.internal.trace.Regions;
import io.gangway.internal.tuning.Line;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.junit.MpiLauncher;
import io.gangway.tuning.Tuning;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RealJobTest {
  /** Its region lasts, on rank 1, as many hours as a variable says, without taking the time. */
  static final class Planted {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            long hours = Tuning.open().controlVariable(args[0]).read().asLong();
            Regions.end(
                "step", System.nanoTime() - mpi.world().rank() * hours * 3_600_000_000_000L);
          });
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void ranksTakeACandidateAndAnswerOnTheBuiltInSpace(MpiLauncher launcher) throws Exception {
    boolean openMpi = launcher.family() == MpiLauncher.Family.OPEN_MPI;
    String name = openMpi ? "btl_tcp_free_list_inc" : "MPIR_CVAR_BCAST_MIN_PROCS";
    String fixed = openMpi ? "coll_tuned_bcast_algorithm" : "MPIR_CVAR_BCAST_INTRA_ALGORITHM";
    List<Setting> settings =
        Space.parse(List.of(new Line(name + " = 5", "test"))).get(0).settings();
    Job job =
        (candidate, questions, limit) -> {
          JobOutput output = new JobOutput();
          launcher
              .job()
              .environment((openMpi ? "OMPI_MCA_" : "") + fixed, "binomial")
              .environment(
                  TrialProtocol.VARIABLE,
                  new TrialRequest("step", false, settings, questions).encode())
              .java(2, Planted.class, name)
              .run()
              .assertSuccess()
              .output()
              .lines()
              .forEach(output::add);
          Run run = output.toRun(null, 1, "step");
          assertThat(run.seconds() / 3600).isCloseTo(5, within(0.01));
          return run;
        };

    Plan plan = Plan.make(new Budget(job, 100, null, (stage, used) -> {}), List.of(), true);

    assertThat(plan.candidates()).hasSizeGreaterThanOrEqualTo(6);
    assertThat(plan.candidates().get(0).values()).as("an eager limit").containsValue("32768");
    assertThat(plan.skipped().values()).anyMatch(why -> why.contains(fixed + "=binomial"));
    assertThat(plan.candidates())
        .flatExtracting(Candidate::settings)
        .extracting(setting -> plan.answer(setting).environmentValue())
        .as("the MPICH family aborts on an algorithm's number")
        .contains("recursive_doubling", "pairwise");
  }
}
