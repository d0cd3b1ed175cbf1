package io.gangway.compat.networks;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Mpi;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Pinning;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the cures for versions that cannot be installed, on a library that takes their name. */
@Tag("slow")
class OldVersionsTest {
  @ParameterizedTest
  @CsvSource({"4.0.1,false", "4.0.2,true"})
  void arraysArePinnedOnlyWhereTheLibraryWatchesMmap(String version, boolean pins) {
    String output =
        OpenMpi41.jobWith("/c/networks/old_version.c")
            .environment("OLD_VERSION", "Open MPI v" + version)
            .java(1, Job.class)
            .run()
            .assertSuccess()
            .stdout();

    assertThat(output).contains(version + " pins: " + pins);
  }

  /** Has only one thread, so that it would pin under any collector. */
  public static final class Job {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            try (Caller caller = Gate.lock("test")) {
              System.out.println(Mpi.library().version() + " pins: " + Pinning.allows(caller));
            }
          });
    }
  }
}
