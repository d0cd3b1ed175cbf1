package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.assertPattern;
import static io.gangway.compat.core.Fixtures.directPattern;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.compat.support.OnePerInstallation;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Messages arrive while one rank stays out of MPI. That rank returns to MPI only once the other has
 * signalled through a file, so the order of events decides and not the clock.
 */
class StallTest {
  private static final int RESULT = 500_000;
  private static final String OFF = "GANGWAY_PROGRESS=off";
  private static final String NO_SINGLE_COPY = "OMPI_MCA_btl_vader_single_copy_mechanism=none";
  private static final Duration PATIENT = Duration.ofSeconds(30);
  private static final Duration BRIEF = Duration.ofMillis(400);

  /** The library on which each of these stalls without progress. */
  static final class Stalling implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.name().startsWith("openmpi-4");
    }
  }

  /** What the computing rank does before and after, and what the other does meanwhile. */
  private record Scenario(Supplier<Runnable> beforeComputing, Runnable meanwhile) {
    /** On rank 0, whether the other rank finished while this one computed. */
    void expect(boolean delivered, Communicator world, Path folder, Runnable whileComputing) {
      Signals signals = new Signals(folder);
      if (world.rank() == 0) {
        Runnable afterwards = beforeComputing.get();
        signals.raise("computing");
        long deadline = System.nanoTime() + (delivered ? PATIENT : BRIEF).toNanos();
        while (!signals.await("finished", Duration.ofMillis(1)) && System.nanoTime() < deadline) {
          whileComputing.run();
        }
        boolean finished = signals.isRaised("finished");
        afterwards.run();
        world.barrier();
        assertThat(finished).as("delivered while rank 0 computed").isEqualTo(delivered);
      } else {
        signals.await("computing");
        meanwhile.run();
        signals.raise("finished");
        world.barrier();
      }
    }

    void expect(boolean delivered, Communicator world, Path folder) {
      expect(delivered, world, folder, () -> {});
    }
  }

  private static Runnable receiveResult(Communicator world) {
    return () -> {
      ByteBuffer got = Buffers.bytes(RESULT);
      world.receive(Data.of(got), 0, TAG);
      assertPattern(got, 1);
    };
  }

  private static Scenario shortSend(Communicator world) {
    return new Scenario(
        () -> world.receiveAsync(Data.of(Buffers.bytes(172_084)), 1, TAG)::await,
        () -> world.send(Data.of(Buffers.bytes(81_536)), 0, TAG));
  }

  private static Scenario lateResult(Communicator world) {
    return new Scenario(
        () -> world.sendAsync(Data.of(directPattern(RESULT, 1)), 1, TAG)::await,
        receiveResult(world));
  }

  private static Scenario bufferedSend(Mpi mpi, Communicator world) {
    return new Scenario(
        () -> {
          mpi.attachSendBuffer(RESULT + Mpi.sendBufferOverhead());
          world.send(Data.of(directPattern(RESULT, 1)), 1, TAG, SendMode.BUFFERED);
          assertThat(mpi.progress().openRequests()).isZero();
          return mpi::detachSendBuffer;
        },
        receiveResult(world));
  }

  private static Scenario queuedSends(Communicator world) {
    Data small = Data.of(Buffers.bytes(1024));
    Request[] sends = new Request[2000];
    return new Scenario(
        () -> {
          Arrays.setAll(sends, i -> world.sendAsync(small, 1, TAG));
          return () -> Request.awaitAll(sends);
        },
        () -> IntStream.range(0, sends.length).forEach(i -> world.receive(small, 0, TAG)));
  }

  private static Scenario collective(Communicator world) {
    Data values = Data.of(Buffers.doubles(100_000));
    return new Scenario(
        () -> world.allReduceAsync(values, Op.SUM)::await,
        () -> world.allReduceAsync(values, Op.SUM).await());
  }

  private static void expectAll(boolean delivered, Mpi mpi, Communicator world, Path folder)
      throws IOException {
    Map<String, Scenario> scenarios = new TreeMap<>();
    scenarios.put("short send", shortSend(world));
    scenarios.put("late result", lateResult(world));
    scenarios.put("buffered send", bufferedSend(mpi, world));
    scenarios.put("queued sends", queuedSends(world));
    scenarios.put("collective", collective(world));
    for (Map.Entry<String, Scenario> entry : scenarios.entrySet()) {
      try {
        Path own = Files.createDirectories(folder.resolve(entry.getKey()));
        entry.getValue().expect(delivered, world, own);
      } catch (AssertionError e) {
        throw new AssertionError(entry.getKey(), e);
      }
    }
  }

  @MpiTest
  void nothingStallsOnSharedMemory(Mpi mpi, Communicator world, Path folder) throws IOException {
    expectAll(true, mpi, world, folder);
  }

  @MpiTest(tcp = true, libraries = OnePerInstallation.class)
  void nothingStallsOnTcp(Mpi mpi, Communicator world, Path folder) throws IOException {
    expectAll(true, mpi, world, folder);
  }

  @MpiTest(environment = NO_SINGLE_COPY, libraries = Stalling.class)
  void nothingStallsWithoutSingleCopy(Mpi mpi, Communicator world, Path folder) throws IOException {
    expectAll(true, mpi, world, folder);
  }

  @MpiTest(
      environment = {OFF, NO_SINGLE_COPY},
      libraries = Stalling.class)
  void everythingStallsWithProgressOff(Mpi mpi, Communicator world, Path folder)
      throws IOException {
    expectAll(false, mpi, world, folder);
  }

  @MpiTest(environment = OFF, tcp = true, libraries = Stalling.class)
  void theResultStallsOnTcpWithProgressOff(Communicator world, Path folder) {
    lateResult(world).expect(false, world, folder);
  }

  @MpiTest
  void theQueueDrainsWhileTheSenderMakesCallsThatReturnAtOnce(
      Mpi mpi, Communicator world, Path folder) {
    bufferedSend(mpi, world).expect(true, world, folder, () -> mpi.self().allReduce(1, Op.SUM));
  }

  @MpiTest(environment = "GANGWAY_PROGRESS_LINGER=1ms", libraries = OnePerFamily.class)
  void theHeartbeatDrainsWhatIsLeftAfterTheEngineTurnsIdle(
      Mpi mpi, Communicator world, Path folder) {
    Scenario buffered = bufferedSend(mpi, world);
    Runnable muchLater =
        () -> {
          LockSupport.parkNanos(100_000_000);
          buffered.meanwhile().run();
        };
    new Scenario(buffered.beforeComputing(), muchLater).expect(true, world, folder);
  }

  @MpiTest(environment = "GANGWAY_PROGRESS= Manual ", libraries = OnePerFamily.class)
  void inManualModeTheProgramsStepsMoveMessages(Mpi mpi, Communicator world, Path folder) {
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("gangway-progress"));
    shortSend(world).expect(true, world, folder, mpi.progress()::step);
  }
}
