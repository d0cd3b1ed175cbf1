package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.SendMode;
import io.gangway.compat.support.CCompiler;
import io.gangway.compat.support.Intel;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a preloaded profiler sees on rank 0 while rank 1 is late. */
@Tag("slow")
class ProfilerTest {
  private static final Duration LATE = Duration.ofMillis(100);
  private static final int LONG = 100_000;

  /** What the profiler must count, and whether the wait must be within those calls. */
  private record Step(
      String calls, boolean timed, Consumer<Communicator> first, Consumer<Communicator> second) {}

  private static Data room(int ints) {
    return Data.of(new int[ints]);
  }

  private static Consumer<Communicator> sends(int ints, int... tags) {
    int[] values = new int[ints];
    Arrays.fill(values, 7);
    return world -> Arrays.stream(tags).forEach(tag -> world.send(Data.of(values), 0, tag));
  }

  private static Consumer<Communicator> receives(int ints) {
    return world -> {
      int[] values = new int[ints];
      if (world.receive(Data.of(values), 1, 0).count() != ints || values[ints - 1] != 7) {
        throw new AssertionError("the message is wrong");
      }
    };
  }

  private static void awaitsAny(Communicator world) {
    Request never = world.receiveAsync(room(1), 1, 9);
    Request.awaitAny(never, world.receiveAsync(room(1), 1, 0));
    never.cancel();
    never.await();
  }

  private static void tests(Communicator world) {
    Request never = world.receiveAsync(room(1), 1, 9);
    never.test();
    never.test();
    world.tryProbe(1, 9);
    never.cancel();
    never.await();
  }

  private static void runsBatch(Communicator world) {
    try (RequestBatch batch =
        RequestBatch.of(world.receiveInit(room(1), 1, 0), world.receiveInit(room(1), 1, 1))) {
      batch.start().await();
    }
  }

  private static void reduces(Communicator world) {
    world.allReduce(Data.of(new byte[1]), Op.SUM);
    world.allReduce(1, Op.ofInts(Integer::sum));
    try (Communicator copy = world.duplicate()) {
      copy.barrier();
    }
  }

  /** A blocking call would keep the other thread from sending what rank 1 waits for. */
  private static void receivesBesideAThread(Communicator world) {
    Thread helper =
        new Thread(
            () -> {
              LockSupport.parkNanos(LATE.toNanos());
              world.send(room(1), 1, 0);
            });
    helper.start();
    receives(1).accept(world);
    while (helper.isAlive()) {
      Thread.yield();
    }
  }

  private static final List<Step> STEPS =
      List.of(
          new Step("", false, world -> LockSupport.parkNanos(LATE.toNanos()), world -> {}),
          new Step("Recv=1", true, receives(1), sends(1, 0)),
          new Step("Recv=1", true, receives(LONG), sends(LONG, 0)),
          new Step("Send=1", true, w -> w.send(room(LONG), 1, 0), w -> w.receive(room(LONG), 0, 0)),
          new Step(
              "Ssend=1",
              true,
              w -> w.send(room(1), 1, 0, SendMode.SYNCHRONOUS),
              w -> w.receive(room(1), 0, 0)),
          new Step(
              "Isend=1 Wait=1",
              false,
              w -> w.sendAsync(room(1), 1, 0).await(),
              w -> w.receive(room(1), 0, 0)),
          new Step("Irecv=1 Wait=1", true, w -> w.receiveAsync(room(1), 1, 0).await(), sends(1, 0)),
          new Step(
              "Irecv=2 Wait=2",
              true,
              w -> Request.awaitAll(w.receiveAsync(room(1), 1, 0), w.receiveAsync(room(1), 1, 1)),
              sends(1, 1, 0)),
          new Step(
              "Cancel=1 Irecv=2 Wait=1 Waitsome=1", true, ProfilerTest::awaitsAny, sends(1, 0)),
          new Step("Cancel=1 Iprobe=1 Irecv=1 Test=2 Wait=1", false, ProfilerTest::tests, w -> {}),
          new Step("Startall=1 Wait=2", true, ProfilerTest::runsBatch, sends(1, 0, 1)),
          new Step(
              "Imrecv=1 Mprobe=1 Wait=1",
              true,
              w -> w.receiveObject(String.class, 1, 0),
              w -> w.sendObject("late", 0, 0)),
          new Step("Comm_dup=1 Comm_free=1", false, ProfilerTest::reduces, ProfilerTest::reduces),
          new Step(
              "Irecv=1 Wait=1",
              false,
              w -> w.receiveAsync(room(1), 1, 0).await(Duration.ofMinutes(1)),
              sends(1, 0)),
          new Step(
              "Irecv=1 Wait=1",
              false,
              w -> w.receiveAsync(room(1), 1, 0).toFuture().join(),
              sends(1, 0)),
          new Step(
              "Irecv=1 Isend=1 Wait=2",
              false,
              ProfilerTest::receivesBesideAThread,
              w -> {
                w.receive(room(1), 0, 0);
                sends(1, 0).accept(w);
              }));

  private static void report(Communicator world) {
    if (world.rank() == 0) {
      NativeHandles.setProfilingLevel(1);
    }
  }

  static final class Job {
    public static void main(String[] args) {
      Mpi.run(
          mpi -> {
            Communicator world = mpi.world();
            report(world);
            // Loading classes would make rank 0 late too.
            STEPS.forEach(step -> (world.rank() == 0 ? step.first : step.second).accept(world));
            report(world);
            for (Step step : STEPS) {
              world.barrier();
              Thread.sleep(world.rank() * LATE.toMillis());
              (world.rank() == 0 ? step.first : step.second).accept(world);
              report(world);
            }
          });
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void seesTheProgramsCallsAndTheirTimeAndNothingElse(MpiLauncher launcher) {
    Path profiler = CCompiler.sharedLibrary(launcher, "/c/trace/counting_profiler.c");
    // LD_PRELOAD cannot name a path that has a space, as a checkout's may.
    String layer = "LD_PRELOAD=./" + profiler.getFileName();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    List<String[]> lines =
        launcher
            .job()
            .directory(profiler.getParent())
            .command(2, "env", layer, java, "-cp", classPath, Job.class.getName())
            .run()
            .assertSuccess()
            .stdout()
            .lines()
            .filter(line -> line.startsWith("seen "))
            .map(line -> line.split(" ", 3))
            .toList();

    assertThat(lines).hasSize(STEPS.size() + 3);
    assertThat(lines.get(0)[2]).as("the start of the job").isEmpty();
    List<String[]> seen = lines.subList(2, lines.size());
    assertThat(seen.subList(0, STEPS.size()))
        .map(line -> line[2].strip())
        .containsExactlyElementsOf(STEPS.stream().map(Step::calls).toList());
    assertThat(seen.get(STEPS.size())[2]).as("the end of the job").isEmpty();
    for (int i = 0; i < STEPS.size(); i++) {
      // Intel MPI takes in a message of any length with no receive.
      boolean eager = Intel.is(launcher) && STEPS.get(i).calls.equals("Send=1");
      if (STEPS.get(i).timed && !eager) {
        assertThat(Long.parseLong(seen.get(i)[1]))
            .as("milliseconds in " + STEPS.get(i).calls)
            .isGreaterThan(LATE.toMillis() / 10);
      }
    }
  }
}
