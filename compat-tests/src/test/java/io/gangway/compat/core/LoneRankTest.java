package io.gangway.compat.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Mpi;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The hint for a program that needs several ranks, and was started with plain {@code java}. */
class LoneRankTest {
  private static final String HINT = "gangway run -n";

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void everyWayToNameAMissingRankGetsIt(MpiLauncher launcher) {
    assertThat(launcher.job().withoutLauncher().java(1, Lone.class).run().assertSuccess().stdout())
        .contains("all refused");
  }

  @MpiTest(
      ranks = {1, 2},
      libraries = OnePerFamily.class)
  void aLaunchedJobDoesNot(Communicator world) {
    assertThatThrownBy(() -> world.send(Data.empty(), 2, 0))
        .hasMessageContaining("there is no rank 2")
        .hasMessageNotContaining(HINT);
  }

  static final class Lone {
    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
      Mpi mpi = Mpi.current().orElseThrow();
      Communicator world = mpi.world();
      Data data = Data.of(new int[1]);
      IntBuffer ints = MPI.newIntBuffer(1);
      Window window = Window.allocate(world, Datatype.INT, 4, WindowBounds.SAME);
      Win win =
          new Win(16, 1, MPI.INFO_NULL, MPI.COMM_WORLD, MPI.newByteBuffer(16), Win.FLAVOR_PRIVATE);
      win.setErrhandler(MPI.ERRORS_RETURN);
      window.fence();
      win.fence(0);
      List<ThrowingCallable> calls =
          List.of(
              () -> world.send(data, 1, 0),
              () -> world.receiveAsync(data, 1, 0),
              () -> world.probe(1, 0),
              () -> world.sendObject("text", 1, 0),
              () -> world.broadcast(data, 1),
              () -> world.group().include(0, 1),
              () -> world.createCartesian(new int[] {2}, new boolean[1], false),
              () -> world.createGraph(new int[][] {{1}, {0}}, false),
              () -> window.put(data, 1, 0),
              () -> window.flush(1),
              () -> MPI.COMM_WORLD.send(ints, 1, MPI.INT, 1, 0),
              () -> MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 3, 0),
              () -> MPI.COMM_WORLD.gather(ints, 1, MPI.INT, null, 1, MPI.INT, 1),
              () -> MPI.COMM_WORLD.reduce(ints, 1, MPI.INT, MPI.SUM, 1),
              () -> win.get(ints, 1, MPI.INT, 1, 0, 1, MPI.INT));
      for (ThrowingCallable call : calls) {
        assertThatThrownBy(call, "call %d", calls.indexOf(call)).hasMessageContaining(HINT);
      }
      // More ranks would cure neither of these.
      assertThatThrownBy(() -> world.send(data, -1, 0)).hasMessageNotContaining(HINT);
      assertThatThrownBy(() -> mpi.self().send(data, 1, 0)).hasMessageNotContaining(HINT);
      MPI.Finalize();
      System.out.println("all refused");
    }
  }
}
