package io.gangway.compat.objects;

import static io.gangway.compat.objects.Samples.assertInStep;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gangway.Communicator;
import io.gangway.MpiException;
import io.gangway.MpiInterruptedException;
import io.gangway.RankExecutor;
import io.gangway.RankExecutor.Mapper;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The executor's completable futures, maps and initializers. */
class TaskFuturesTest {
  /** How often an initializer has run on this rank, in the current test. */
  private static final AtomicInteger INITIALIZED = new AtomicInteger();

  @MpiTest(ranks = {1, 2})
  void stagesMayWaitForFurtherTasksAndTheScopeWaitsForThem(Communicator world, Path folder) {
    String place = folder.toString();
    AtomicInteger last = new AtomicInteger();
    RankExecutor.run(
        world,
        executor -> {
          CompletableFuture<Integer> chain =
              executor
                  .runAsync(() -> signals(place).await("chained"))
                  .thenApply(nothing -> executor.supplyAsync(() -> 6).join())
                  .thenCompose(six -> executor.supplyAsync(() -> six * 7));
          signals(place).raise("chained");
          assertThat(chain.join()).isEqualTo(42);
          executor
              .runAsync(() -> signals(place).await("chained again"))
              .thenRun(
                  () -> {
                    new CompletableFuture<>()
                        .completeOnTimeout(0, 50, TimeUnit.MILLISECONDS)
                        .join();
                    last.set(1);
                  });
          signals(place).raise("chained again");
        });
    assertThat(last).hasValue(world.rank() == 0 ? 1 : 0);
  }

  @MpiTest(ranks = {1, 2})
  void aFutureFailsWithItsTasksException(Communicator world) {
    RankExecutor.run(
        world,
        executor -> {
          assertThatThrownBy(executor.supplyAsync(() -> fail(new IOException("full")))::join)
              .isInstanceOf(CompletionException.class)
              .cause()
              .isExactlyInstanceOf(IOException.class)
              .hasStackTraceContaining("thrown on rank " + (world.size() - 1));
          CompletableFuture<?> odd = executor.supplyAsync(() -> fail(new CancellationException()));
          assertThatThrownBy(odd::get).hasCauseInstanceOf(CancellationException.class);
          assertThat(odd).isNotCancelled();
          assertThatThrownBy(() -> executor.supplyAsync(() -> world.rank()))
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContaining("Communicator is not Serializable");
        });
  }

  @MpiTest(ranks = {1, 2})
  void endingAFutureEarlyStopsItsTask(Communicator world, Path folder) throws Exception {
    String place = folder.toString();
    List<Consumer<CompletableFuture<Integer>>> endings =
        List.of(
            future -> assertThat(future.cancel(true)).isTrue(),
            future -> assertThat(future.completeOnTimeout(7, 0, SECONDS).join()).isEqualTo(7),
            future ->
                assertThatThrownBy(future.orTimeout(0, SECONDS)::join)
                    .hasCauseInstanceOf(TimeoutException.class));
    RankExecutor.run(
        world,
        executor -> {
          for (int i = 0; i < endings.size(); i++) {
            int id = i;
            CompletableFuture<Integer> running = executor.supplyAsync(() -> block(place, id));
            CompletableFuture<Integer> waiting = executor.supplyAsync(() -> block(place, -1));
            signals(place).await("started " + id);
            endings.get(i).accept(waiting);
            endings.get(i).accept(running);
            assertThat(executor.supplyAsync(Thread::interrupted).join()).isFalse();
            assertThat(signals(place).isRaised("interrupted " + id)).isTrue();
          }
          CompletableFuture<Integer> running = executor.supplyAsync(() -> block(place, 9));
          CompletableFuture<Integer> waiting = executor.supplyAsync(() -> block(place, -1));
          signals(place).await("started 9");
          assertThat(executor.shutdownNow()).hasSize(1);
          assertThat(waiting).isCancelled();
          assertThat(executor.awaitTermination(30, SECONDS)).isTrue();
          assertThat(running).isCompletedExceptionally();
          assertThat(signals(place).isRaised("started -1")).isFalse();
        });
  }

  @MpiTest(ranks = {1, 2, 4})
  void mapsGiveEachResultOnceWhateverTheChunksAndTheBound(Communicator world) {
    RankExecutor.run(
        world,
        executor -> {
          Random random = new Random(17);
          for (int count : new int[] {0, 1, 2, 7, 12, 25}) {
            List<Integer> inputs = IntStream.range(0, count).boxed().toList();
            List<Integer> squares = inputs.stream().map(x -> x * x).toList();
            int chunk = 1 + random.nextInt(8);
            int bound = 1 + random.nextInt(4);
            assertThat(executor.map(x -> x * x, inputs, chunk, bound).toList()).isEqualTo(squares);
            assertThat(executor.mapUnordered(x -> x * x, inputs, chunk, bound).toList())
                .containsExactlyInAnyOrderElementsOf(squares);
          }
          List<String> withNull = Arrays.asList("a", null, "c");
          assertThat(executor.map(x -> x, withNull, Integer.MAX_VALUE).parallel().toList())
              .isEqualTo(withNull);
        });
  }

  @MpiTest(ranks = 3)
  void onlyAnUnorderedMapLetsResultsOvertake(Communicator world, Path folder) {
    String place = folder.toString();
    Mapper<String, String> slowFirst =
        name -> {
          if (name.startsWith("slow")) {
            signals(place).await("free " + name);
          } else {
            signals(place).raise(name);
          }
          return name;
        };
    RankExecutor.run(
        world,
        executor -> {
          Iterator<String> results =
              executor.mapUnordered(slowFirst, List.of("slow 1", "quick")).iterator();
          assertThat(results.next()).isEqualTo("quick");
          signals(place).raise("free slow 1");
          assertThat(results).toIterable().containsExactly("slow 1");

          List<String> names = List.of("slow 2", "quick", "free slow 2");
          assertThat(executor.map(slowFirst, names).toList()).isEqualTo(names);
        });
  }

  @MpiTest
  void aMapReadsEndlessInputsOnlyAsFarAsItsBound(Communicator world) {
    RankExecutor.run(
        world,
        executor -> {
          for (boolean ordered : List.of(true, false)) {
            AtomicInteger read = new AtomicInteger();
            Iterable<Integer> endless = Stream.generate(read::getAndIncrement)::iterator;
            try (Stream<Integer> stream =
                ordered
                    ? executor.map(x -> -x, endless, 2, 3)
                    : executor.mapUnordered(x -> -x, endless, 2, 3)) {
              assertThat(read).hasValue(0);
              Iterator<Integer> results = stream.iterator();
              for (int i = 0; i < 10; i++) {
                assertThat(results.next()).isNotPositive();
                assertThat(read).hasValue(2 * (3 + i / 2));
              }
            }
          }
        });
  }

  @MpiTest
  void closingOrFailingCancelsTheRestOfAMap(Communicator world, Path folder) {
    String place = folder.toString();
    Mapper<Integer, Integer> function = x -> x == 0 ? 0 : block(place, x);
    RankExecutor.run(
        world,
        executor -> {
          try (Stream<Integer> stream = executor.map(function, List.of(0, 1, 2))) {
            assertThat(stream.findFirst()).contains(0);
            signals(place).await("started 1");
          }
          signals(place).await("interrupted 1");

          // The scope could not end if the tasks that block were left.
          List<Integer> seen = new ArrayList<>();
          Mapper<Integer, Integer> failing =
              x -> x < 0 ? fail(new IOException("bad input")) : function.apply(x);
          assertThatThrownBy(() -> executor.map(failing, List.of(0, -1, 3, 4)).forEach(seen::add))
              .isInstanceOf(CompletionException.class)
              .hasCauseExactlyInstanceOf(IOException.class);
          assertThat(seen).containsExactly(0);

          Thread.currentThread().interrupt();
          assertThatThrownBy(() -> executor.mapUnordered(function, List.of(5, 6)).toList())
              .isInstanceOf(MpiInterruptedException.class);
          assertThat(Thread.interrupted()).isTrue();
        });
  }

  @MpiTest
  void aMapNamesWhatIsWrongWithIt(Communicator world) {
    RankExecutor.run(
        world,
        executor -> {
          List<Integer> one = List.of(1);
          assertThatThrownBy(() -> executor.map(x -> x, one, 0))
              .hasMessageContaining("chunkSize must be positive, not 0");
          assertThatThrownBy(() -> executor.mapUnordered(x -> x, one, 1, -2))
              .hasMessageContaining("maxInFlight must be positive, not -2");
          assertThatThrownBy(() -> executor.map(x -> 1, List.of("fine", new Object())).toList())
              .isInstanceOf(RejectedExecutionException.class)
              .hasMessageContaining("java.lang.Object is not Serializable");
          Stream<Integer> late = executor.map(x -> x, one);
          executor.shutdown();
          assertThatThrownBy(late::toList).hasMessageContaining("shut down");
        });
  }

  @MpiTest(ranks = {1, 3})
  void eachWorkerIsInitializedOnceBeforeTheBody(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    INITIALIZED.set(0);
    int first = Math.min(1, world.size() - 1);
    RankExecutor.run(
        world,
        () -> {
          INITIALIZED.incrementAndGet();
          signals.raise("ready " + world.rank());
        },
        executor -> {
          assertThat(IntStream.range(first, world.size()))
              .allMatch(rank -> signals.isRaised("ready " + rank));
          assertThat(executor.map(x -> INITIALIZED.get(), List.of(1, 2, 3, 4)).toList())
              .containsExactly(1, 1, 1, 1);
        });
    assertThat(INITIALIZED).hasValue(world.rank() >= first ? 1 : 0);
  }

  @MpiTest(ranks = {1, 3})
  void aFailedInitializerKeepsTheBodyFromRunning(Communicator world) {
    int failing = Math.min(1, world.size() - 1);
    AtomicBoolean ran = new AtomicBoolean();
    Throwable thrown =
        catchThrowable(
            () ->
                RankExecutor.run(
                    world,
                    () -> {
                      if (world.rank() == failing) {
                        throw new IOException("no table");
                      }
                    },
                    executor -> ran.set(true)));
    assertInStep(world);
    assertThat(ran).isFalse();
    if (world.rank() == 0) {
      assertThat(thrown)
          .isInstanceOf(MpiException.class)
          .hasMessageContainingAll("initializer failed on rank " + failing, "no table")
          .hasCauseExactlyInstanceOf(IOException.class);
    } else {
      assertThat(thrown).isNull();
    }
  }

  @MpiTest
  void ranksNeedNotAgreeOnHavingAnInitializer(Communicator world) {
    if (world.rank() == 0) {
      RankExecutor.run(
          world,
          () -> {},
          executor -> assertThat(executor.supplyAsync(() -> 1).join()).isEqualTo(1));
      RankExecutor.run(
          world,
          executor ->
              assertThatThrownBy(executor.supplyAsync(() -> 1)::join)
                  .hasMessageContaining("no table"));
    } else {
      RankExecutor.run(world, executor -> {});
      RankExecutor.run(world, () -> fail(new IOException("no table")), executor -> {});
    }
  }

  private static int block(String place, int id) throws InterruptedException {
    signals(place).raise("started " + id);
    try {
      new CountDownLatch(1).await();
      return id;
    } finally {
      signals(place).raise("interrupted " + id);
    }
  }

  private static int fail(Exception exception) throws Exception {
    throw exception;
  }

  private static Signals signals(String place) {
    return new Signals(Path.of(place));
  }
}
