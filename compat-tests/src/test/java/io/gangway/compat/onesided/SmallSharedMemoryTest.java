package io.gangway.compat.onesided;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Windows in a job that has a {@code /dev/shm} of its own, as small as a container's. */
@Tag("slow")
class SmallSharedMemoryTest {
  private static final String MOUNT = "mount -t tmpfs -o size=64m tmpfs /dev/shm && exec \"$@\"";

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void aWindowThatDoesNotFitIsRefusedOnEveryRank(MpiLauncher launcher) {
    JobResult trial = contained(launcher, "true");
    assumeTrue(trial.exitCode() == 0, "cannot mount a private /dev/shm: " + trial.output());
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    JobResult result =
        contained(
            launcher,
            launcher.path().toString(),
            "-n",
            "2",
            java,
            "-XX:TieredStopAtLevel=1",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+SuppressFatalErrorMessage",
            "-cp",
            System.getProperty("java.class.path"),
            Job.class.getName());
    assertThat(result.assertSuccess().stdout()).contains("rank 0 went on", "rank 1 went on");
  }

  private static JobResult contained(MpiLauncher launcher, String... command) {
    // Only root may mount without a user namespace, and some hosts allow none.
    String namespaces = System.getProperty("user.name").equals("root") ? "-m" : "-rm";
    Stream<String> prefix = Stream.of("unshare", namespaces, "sh", "-c", MOUNT, "sh");
    return launcher
        .job()
        .withoutLauncher()
        .timeLimit(Duration.ofSeconds(30))
        .command(1, Stream.concat(prefix, Stream.of(command)).toArray(String[]::new))
        .run();
  }

  public static final class Job {
    private Job() {}

    public static void main(String[] args) {
      Mpi.run(mpi -> allocate(mpi.world()));
    }

    private static void allocate(Communicator world) {
      File folder = new File("/dev/shm");
      world.barrier();
      long[] free = {folder.getUsableSpace()};
      world.broadcast(Data.of(free), 0);
      long most = free[0] * 6 / 10;
      boolean first = world.rank() == 0;
      refused(() -> Window.allocateShared(world, Datatype.BYTE, first ? 200 << 20 : 0));
      refused(() -> Window.allocateShared(world, Datatype.BYTE, most));
      refused(() -> Window.allocate(world, Datatype.BYTE, most, WindowBounds.EXCHANGED));

      Window fits = Window.allocateShared(world, Datatype.BYTE, first ? 0 : most);
      world.barrier();
      refused(() -> Window.allocateShared(world, Datatype.BYTE, first ? most : 0));
      fits.memory(1).write(0, Data.of(new byte[(int) most]));
      fits.free();
      assertThat(folder.list()).noneMatch(name -> name.startsWith("gangway"));
      System.out.println("rank " + world.rank() + " went on");
    }

    private static void refused(ThrowingCallable allocation) {
      assertRefused(ErrorClass.NO_MEMORY, "does not fit in /dev/shm", allocation);
    }
  }
}
