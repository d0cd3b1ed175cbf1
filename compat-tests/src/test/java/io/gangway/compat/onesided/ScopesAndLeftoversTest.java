package io.gangway.compat.onesided;

import static io.gangway.compat.onesided.Checks.intsIn;
import static io.gangway.compat.onesided.Checks.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.ParallelFile;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.WindowMemory;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How a job ends when a window or file is not freed in the ordinary way. */
@Tag("slow")
class ScopesAndLeftoversTest {
  /** Rank 1 throws and would swallow the exception, while rank 0 goes on to the collective free. */
  static final class Thrower {
    public static void main(String[] args) {
      Mpi mpi = Mpi.init();
      Communicator world = mpi.world();
      Runnable body =
          () -> {
            if (world.rank() == 1) {
              throw new IllegalStateException("diverged");
            }
          };
      try {
        if (args.length == 0) {
          Window.allocate(world, Datatype.INT, 1, WindowBounds.SAME).use(window -> body.run());
        } else {
          ParallelFile.open(world, Path.of(args[0]), FileMode.WRITE, FileMode.CREATE)
              .use(file -> body.run());
        }
      } catch (IllegalStateException e) {
        System.out.println("survived");
      }
      mpi.finish();
    }
  }

  /** Leaves things open on all ranks, and one window on rank 0 alone. */
  static final class Forgetful {
    public static void main(String[] args) {
      Mpi mpi = Mpi.init();
      Communicator world = mpi.world();
      int rank = world.rank();
      Window locked = Window.allocateShared(world, Datatype.INT, 1);
      WindowMemory memory = locked.memory();
      locked.lockAll();
      locked.put(Data.of(new int[] {1}), 1 - rank, 0);
      ParallelFile file =
          ParallelFile.open(world, Path.of(args[0]), FileMode.WRITE, FileMode.CREATE);
      file.writeAtAsync(4L * rank, Data.of(new int[] {rank}));
      file.beginWriteAtAll(8 + 4L * rank, Data.of(new int[] {2 + rank}));
      dropOnRankZero(world);
      mpi.finish();
      System.out.println("memory: " + catchThrowable(() -> memory.getIntAt(0)));
      System.out.println("window: " + catchThrowable(locked::fence));
      System.out.println("file: " + catchThrowable(file::size));
      locked.free();
      file.close();
    }

    private static void dropOnRankZero(Communicator world) {
      Window window = Window.create(world, Data.of(Buffers.ints(1).put(0, 77)), WindowBounds.SAME);
      if (world.rank() == 0) {
        window = null;
        System.gc();
        world.barrier();
        return;
      }
      world.barrier();
      int[] kept = new int[1];
      window.lock(0);
      window.get(Data.of(kept), 0, 0);
      window.unlock(0);
      window.free();
      System.out.println("read " + kept[0]);
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void aThrowInAScopeEndsTheJob(MpiLauncher launcher, @TempDir Path folder) {
    String path = folder.resolve("out").toString();
    JobResult window = launcher.job().java(2, Thrower.class).run();
    JobResult file = launcher.job().java(2, Thrower.class, path).run();

    assertThat(window.output()).contains("the scope of the window");
    assertThat(file.output()).contains("the scope of file \"" + path);
    for (JobResult result : List.of(window, file)) {
      assertThat(result.exitCode()).isNotZero();
      assertThat(result.output())
          .contains("IllegalStateException: diverged")
          .doesNotContain("survived");
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void whatIsLeftOpenIsFreedAtFinish(MpiLauncher launcher, @TempDir Path folder)
      throws IOException {
    Path path = folder.resolve("left");
    JobResult result =
        launcher.job().java(2, Forgetful.class, path.toString()).run().assertSuccess();

    assertThat(result.stdout())
        .contains("read 77")
        .containsPattern("memory: .*the window has been freed")
        .containsPattern("window: .*MPI has finished")
        .containsPattern("file: .*MPI has finished");
    assertThat(intsIn(path)).isEqualTo(range(0, 4));
  }
}
