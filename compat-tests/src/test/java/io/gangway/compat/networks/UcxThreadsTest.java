package io.gangway.compat.networks;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.ThreadLevel;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.Signals;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No second thread drives a UCX worker that was made for one, and messages still move. */
@Tag("slow")
class UcxThreadsTest {
  private static final String MISUSE = "drives a worker for one thread";

  /** The layer is chosen in the user's file, which is harder to see than the environment. */
  private static JobBuilder job(Path home) throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve(".openmpi")).resolve("mca-params.conf"),
        "pml = ucx\npml_ucx_tls = any\npml_ucx_devices = any\nosc = ucx\n");
    return OpenMpi41.jobWith("/c/networks/ucx_spy.c")
        .environment("HOME", home.toString())
        .environment("UCX_TLS", "sm,self")
        .java(2, Job.class, home.toString());
  }

  @Test
  void theEngineDrivesOnlyWorkersForSeveralThreads(@TempDir Path home) throws IOException {
    JobResult result = job(home).run().assertSuccess();

    assertThat(result.stdout()).contains("received 7 at SERIALIZED");
    assertThat(result.stderr())
        .doesNotContain(MISUSE, "gangway:")
        .contains("drives a worker for several threads");
  }

  @Test
  void whereThatFailsOnlyOneThreadCalls(@TempDir Path home) throws IOException {
    JobResult result = job(home).environment("SPY_CAPS_LEVEL", "1").run().assertSuccess();

    assertThat(result.stderr())
        .doesNotContain(MISUSE)
        .contains("a worker is made", "pml/ucx for one thread", "GANGWAY_THREAD_LEVEL=multiple");
    assertThat(result.stdout()).contains("received 7 at FUNNELED");
  }

  /** A synchronous send ends while its receiver stays out of MPI, if an engine runs. */
  public static final class Job {
    public static void main(String[] args) {
      Signals signals = new Signals(Path.of(args[0]));
      Mpi.run(
          mpi -> {
            // A window has a worker of its own.
            Window.allocate(mpi.world(), Datatype.INT, 1, WindowBounds.SAME)
                .use(window -> exchange(mpi, signals));
          });
    }

    private static void exchange(Mpi mpi, Signals signals) {
      Communicator world = mpi.world();
      ByteBuffer message = Buffers.bytes(1 << 20);
      if (world.rank() == 0) {
        signals.await("posted");
        world.send(Data.of(message.put(999_999, (byte) 7)), 1, 0, SendMode.SYNCHRONOUS);
        signals.raise("sent");
      } else {
        Request receive = world.receiveAsync(Data.of(message), 0, 0);
        signals.raise("posted");
        if (mpi.threadLevel() == ThreadLevel.SERIALIZED) {
          signals.await("sent");
        }
        receive.await();
        System.out.println("received " + message.get(999_999) + " at " + mpi.threadLevel());
      }
    }
  }
}
