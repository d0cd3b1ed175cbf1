package io.gangway.compat.objects;

import static io.gangway.compat.objects.Samples.assertInStep;
import static io.gangway.compat.objects.Samples.perRank;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gangway.Communicator;
import io.gangway.JavaSerialization;
import io.gangway.Mpi;
import io.gangway.RankExecutor;
import io.gangway.RankExecutor.Action;
import io.gangway.RankExecutor.Task;
import io.gangway.RemoteTaskException;
import io.gangway.compat.objects.Samples.Unreadable;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankExecutorTest {
  /** An exception that cannot be serialized. */
  private static final class Anchored extends Exception {
    private static final long serialVersionUID = 1;

    @SuppressWarnings({"serial", "unused"})
    private final Object anchor = new Object();

    Anchored(Throwable cause) {
      super("held fast", cause);
    }
  }

  @MpiTest(ranks = {1, 2, 4})
  void tasksOfEveryFormRunAndTheScopeWaitsForThem(Communicator world, Path folder)
      throws Exception {
    String place = folder.toString();
    RankExecutor.run(
        world,
        executor -> {
          assertThat(executor.submit(() -> rank()).get())
              .isBetween(Math.min(1, world.size() - 1), 3);
          List<Task<Integer>> squares = perRank(12, i -> () -> i * i);
          List<Future<Integer>> futures = executor.invokeAll(squares);
          for (int i = 0; i < squares.size(); i++) {
            assertThat(futures.get(i)).isDone();
            assertThat(futures.get(i).get()).isEqualTo(i * i);
          }
          Action first = () -> signals(place).raise("first");
          assertThat(executor.submit(first, folder).get()).isSameAs(folder);
          assertThat(executor.submit(() -> signals(place).raise("second")).get()).isNull();
          executor.execute(() -> signals(place).raise("third"));
        });
    assertThat(List.of("first", "second", "third")).allMatch(signals(place)::isRaised);
  }

  @MpiTest(ranks = 3)
  void aSlowTaskHoldsUpOnlyItsOwnRank(Communicator world, Path folder) throws Exception {
    String place = folder.toString();
    RankExecutor.run(
        world,
        executor -> {
          Future<Integer> slow =
              executor.submit(
                  () -> {
                    signals(place).raise("started");
                    signals(place).await("the rest is done");
                    return rank();
                  });
          signals(place).await("started");
          List<Task<Integer>> quick = perRank(6, i -> RankExecutorTest::rank);
          List<Future<Integer>> ranks = executor.invokeAll(quick);
          signals(place).raise("the rest is done");
          for (Future<Integer> rank : ranks) {
            assertThat(rank.get()).isEqualTo(3 - slow.get());
          }
        });
  }

  @MpiTest(ranks = {1, 2})
  void exceptionsArriveWithTheirRemoteTraces(Communicator world) throws Exception {
    world.setCodec(JavaSerialization.standard().withMaxBytes(100_000));
    RankExecutor.run(
        world,
        executor -> {
          assertThat(failureOf(executor, () -> remoteThrow(new IOException("disk full"))))
              .isExactlyInstanceOf(IOException.class)
              .hasMessage("disk full")
              .hasStackTraceContaining("RankExecutorTest.remoteThrow")
              .hasStackTraceContaining("thrown on rank " + (world.size() - 1));
          assertThat(failureOf(executor, () -> remoteThrow(new Anchored(new Error("deep")))))
              .isExactlyInstanceOf(RemoteTaskException.class)
              .hasMessage(Anchored.class.getName() + ": held fast")
              .hasStackTraceContaining("RankExecutorTest.remoteThrow")
              .hasRootCauseMessage("java.lang.Error: deep");
          assertThat(failureOf(executor, () -> remoteThrow(new Unreadable())))
              .hasMessage(Unreadable.class.getName())
              .hasStackTraceContaining("RankExecutorTest.remoteThrow");
          assertThat(failureOf(executor, RankExecutorTest::recurse))
              .isInstanceOf(StackOverflowError.class);
          assertThat(failureOf(executor, Object::new)).hasMessageContaining("not Serializable");
          assertThat(failureOf(executor, () -> new byte[200_000])).hasMessageContaining("limit");
          Unreadable captured = new Unreadable();
          assertThat(failureOf(executor, () -> captured.toString())).hasMessageContaining("torn");
          assertThat(executor.submit(() -> "still working").get()).isEqualTo("still working");
        });
  }

  @MpiTest
  void aTaskThatCannotTravelIsRejectedAtOnce(Communicator world) {
    RankExecutor.run(
        world,
        executor -> {
          Callable<Integer> plain = () -> 1;
          assertThatThrownBy(() -> executor.invokeAll(List.of(plain)))
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContainingAll("not Serializable", "RankExecutor.Task");
          assertThatThrownBy(() -> executor.submit(() -> world.rank()))
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContaining("io.gangway.Communicator is not Serializable");
          assertThatThrownBy(() -> executor.execute((Runnable) null))
              .isInstanceOf(NullPointerException.class);
        });
  }

  @MpiTest(ranks = {1, 2})
  void cancellingInterruptsARunningTaskAndDropsAWaitingOne(Communicator world, Path folder)
      throws Exception {
    String place = folder.toString();
    RankExecutor.run(
        world,
        executor -> {
          Future<String> running = executor.submit(untilInterrupted(place));
          Future<?> waiting = executor.submit(() -> signals(place).raise("ran"));
          signals(place).await("started");
          assertThat(waiting.cancel(false)).isTrue();
          assertThat(running.cancel(true)).isTrue();
          assertThat(executor.submit(() -> Thread.interrupted()).get()).isFalse();
          assertThat(running).isCancelled();
          assertThat(signals(place).isRaised("interrupted")).isTrue();
          assertThat(signals(place).isRaised("ran")).isFalse();
          assertThat(executor.invokeAll(List.of(untilInterrupted(place)), 20, MILLISECONDS))
              .allMatch(Future::isCancelled);
        });
  }

  @MpiTest(ranks = 3)
  void invokeAnyTakesTheFirstSuccessAndCancelsTheRest(Communicator world, Path folder)
      throws Exception {
    String place = folder.toString();
    Task<String> failing = () -> remoteThrow(new IOException("no luck"));
    Task<String> winning =
        () -> {
          signals(place).await("started");
          return "won";
        };
    RankExecutor.run(
        world,
        executor -> {
          assertThat(executor.invokeAny(List.of(untilInterrupted(place), failing, winning)))
              .isEqualTo("won");
          signals(place).await("interrupted");
          assertThatThrownBy(() -> executor.invokeAny(List.of(failing, failing)))
              .isInstanceOf(ExecutionException.class)
              .hasRootCauseMessage("no luck");
        });
  }

  @MpiTest(ranks = {1, 2})
  void shutdownLetsTasksGoOnAndShutdownNowStopsThem(Communicator world, Path folder)
      throws Exception {
    String place = folder.toString();
    RankExecutor.run(
        world,
        executor -> {
          Future<String> running = executor.submit(untilInterrupted(place));
          Future<Integer> waiting = executor.submit(() -> rank());
          Action unattended = () -> {};
          executor.execute(unattended);
          signals(place).await("started");

          executor.shutdown();
          assertThat(executor.isShutdown()).isTrue();
          assertThatThrownBy(() -> executor.submit(() -> 1))
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContaining("shut down");
          assertThat(executor.awaitTermination(30, MILLISECONDS)).isFalse();
          assertThat(executor.isTerminated()).isFalse();

          List<Runnable> left = executor.shutdownNow();
          assertThat(left).isEqualTo(List.of(waiting, unattended));
          assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
          assertThat(running.get()).isEqualTo("interrupted");
          left.get(0).run();
          assertThat(waiting.get()).isZero();
        });
  }

  @MpiTest(ranks = 3)
  void aBodyThatThrowsFreesTheOtherRanks(Communicator world, Path folder) {
    String place = folder.toString();
    Throwable thrown =
        catchThrowable(
            () ->
                RankExecutor.run(
                    world,
                    executor -> {
                      executor.submit(untilInterrupted(place));
                      signals(place).await("started");
                      throw new IOException("gave up");
                    }));
    assertThat(String.valueOf(thrown))
        .isEqualTo(world.rank() == 0 ? "java.io.IOException: gave up" : "null");
    assertThat(signals(place).isRaised("interrupted")).isTrue();
    assertInStep(world);
  }

  @Test
  void aProgramRunFromSourceFindsItsOwnClasses(@TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Farm.java"),
            """
            public class Farm {
              record Answer(int value) implements java.io.Serializable {}

              public static void main(String[] args) {
                io.gangway.Mpi.run(mpi -> io.gangway.RankExecutor.run(
                    mpi.world(), pool -> System.out.println(pool.submit(() -> new Answer(42)).get())));
              }
            }
            """);
    MpiLauncher launcher = MpiLauncher.all().get(0);
    assertThat(launcher.job().java(2, source.toString()).run().assertSuccess().stdout())
        .contains("Answer[value=42]");
  }

  private static Task<String> untilInterrupted(String place) {
    return () -> {
      try {
        signals(place).raise("started");
        new CountDownLatch(1).await();
        return "woken";
      } catch (InterruptedException e) {
        signals(place).raise("interrupted");
        return "interrupted";
      }
    };
  }

  private static Throwable failureOf(RankExecutor executor, Task<Object> task) {
    Throwable thrown = catchThrowable(executor.submit(task)::get);
    assertThat(thrown).isInstanceOf(ExecutionException.class);
    return thrown.getCause();
  }

  private static String remoteThrow(Exception exception) throws Exception {
    exception.fillInStackTrace();
    throw exception;
  }

  private static int recurse() {
    return recurse() + 1;
  }

  private static int rank() {
    return Mpi.current().orElseThrow().world().rank();
  }

  private static Signals signals(String place) {
    return new Signals(Path.of(place));
  }
}
