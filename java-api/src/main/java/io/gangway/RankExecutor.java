package io.gangway;

import static io.gangway.internal.tasks.TaskLink.OPERATION;

import io.gangway.internal.core.Ending;
import io.gangway.internal.report.Errors;
import io.gangway.internal.settings.Debugging;
import io.gangway.internal.tasks.Agents;
import io.gangway.internal.tasks.MapResults;
import io.gangway.internal.tasks.TaskFuture;
import io.gangway.internal.tasks.TaskLink;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An {@link ExecutorService} whose tasks run on other ranks. Rank 0 submits them, and each goes to
 * the next rank that is free. A rank that is alone runs its tasks itself.
 *
 * <pre>{@code
 * RankExecutor.run(world, executor -> {
 *   Future<Long> answer = executor.submit(() -> search(from, to));
 *   System.out.println(answer.get());
 * });
 * }</pre>
 *
 * <p>{@link #supplyAsync} gives a {@link CompletableFuture}, and {@link #map(Mapper, Iterable) map}
 * applies a function to many inputs.
 *
 * <p>Tasks, results and exceptions travel through the communicator's {@link Codec}. A task is
 * encoded when it is submitted, and rejected if that fails.
 */
public final class RankExecutor extends AbstractExecutorService {
  /** A callable that can travel. A lambda that is passed to {@link #submit(Task)} becomes one. */
  @FunctionalInterface
  public interface Task<T extends @Nullable Object> extends Callable<T>, Serializable {}

  /** A runnable that can travel. A lambda that is passed to {@link #submit(Action)} becomes one. */
  @FunctionalInterface
  public interface Action extends Runnable, Serializable {}

  /** A function that can travel, for {@link #map(Mapper, Iterable) map}. */
  @FunctionalInterface
  public interface Mapper<T extends @Nullable Object, R extends @Nullable Object>
      extends Serializable {
    /** Computes the result for one input. */
    R apply(T input) throws Exception;
  }

  /** What a rank does before its first task. It does not travel, so it may use any variable. */
  @FunctionalInterface
  public interface Initializer {
    /** Prepares this rank, for example by loading a table into a static field. */
    void run() throws Exception;
  }

  /** What rank 0 does with the executor. */
  @FunctionalInterface
  public interface Body<E extends Exception> {
    /** Submits tasks and uses their results. */
    void run(RankExecutor executor) throws E;
  }

  /** How long interrupted tasks may delay an exception from the body. */
  private static final long GRACE_SECONDS = 10;

  /** A map's tasks in flight for each worker, unless the program sets a bound. */
  private static final int IN_FLIGHT_PER_WORKER = 64;

  private final TaskLink link;
  private final Agents agents;
  private final int usualInFlight;

  private RankExecutor(TaskLink link, int ranks) {
    this.link = link;
    int workers = Math.max(1, ranks - 1);
    agents = new Agents(workers);
    usualInFlight = IN_FLIGHT_PER_WORKER * workers;
  }

  /**
   * Runs the body on rank 0 and its tasks on the other ranks. Collective. It returns on every rank
   * once the body has returned and all its tasks have ended.
   *
   * <p>If the body throws, the tasks are cancelled, the other ranks return and rank 0 throws. A
   * task that then ignores its interrupt for ten seconds ends the job.
   */
  public static <E extends Exception> void run(Communicator comm, Body<E> body) throws E {
    start(comm, null, body);
  }

  /**
   * Like {@link #run(Communicator, Body)}, and first runs the initializer once on each rank that
   * runs tasks. The body starts when all have finished. If one throws, the body does not run, the
   * other ranks return, and rank 0 throws an {@link MpiException} with that cause.
   */
  public static <E extends Exception> void run(
      Communicator comm, Initializer initializer, Body<E> body) throws E {
    Callable<?> first =
        () -> {
          Objects.requireNonNull(initializer, "the initializer is null").run();
          return true;
        };
    start(comm, first, body);
  }

  private static <E extends Exception> void start(
      Communicator comm, @Nullable Callable<?> initializer, Body<E> body) throws E {
    comm.comm.requireIntra(OPERATION);
    if (Mpi.current().orElseThrow().threadLevel().compareTo(ThreadLevel.SERIALIZED) < 0) {
      throw new MpiException(
          OPERATION, ErrorClass.OTHER, "it needs thread level SERIALIZED or MULTIPLE");
    }
    try (Communicator own = comm.duplicate()) {
      TaskLink link = new TaskLink(own.comm);
      if (own.rank() == 0) {
        new RankExecutor(link, own.size()).lead(initializer, body);
        return;
      }
      try {
        link.serve(initializer);
      } catch (InterruptedException | ExecutionException | RuntimeException | Error e) {
        Ending.abort("this rank can run no more tasks, which ends the job", e);
      }
    }
  }

  private <E extends Exception> void lead(@Nullable Callable<?> initializer, Body<E> body)
      throws E {
    try {
      if (initializer != null) {
        link.awaitReady(initializer, agents);
      }
      body.run(this);
      shutdown();
      awaitEnd(Long.MAX_VALUE);
    } catch (Throwable e) {
      cancelAll();
      if (!awaitEnd(Debugging.isOn() ? Long.MAX_VALUE : GRACE_SECONDS)) {
        Ending.abort("the executor's body threw and its tasks go on, which ends the job", e);
      }
      throw e;
    } finally {
      link.dismissAll();
    }
  }

  /** Waits for the tasks. An interrupt cancels them, as in {@code ExecutorService.close()}. */
  private boolean awaitEnd(long seconds) {
    try {
      return awaitTermination(seconds, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      cancelAll();
      boolean ended = awaitEnd(seconds);
      Thread.currentThread().interrupt();
      return ended;
    }
  }

  private void cancelAll() {
    for (Runnable waiting : shutdownNow()) {
      if (waiting instanceof Future<?> future) {
        future.cancel(false);
      }
    }
  }

  /** Like {@link #submit(Callable)}, and makes a lambda serializable. */
  @SuppressWarnings("FunctionalInterfaceClash") // The compiler's choice of this one is the point.
  public <T extends @Nullable Object> Future<T> submit(Task<T> task) {
    return super.submit(task);
  }

  /** Like {@link #submit(Runnable)}, and makes a lambda serializable. */
  @SuppressWarnings("FunctionalInterfaceClash") // As above.
  public Future<?> submit(Action task) {
    return super.submit(task);
  }

  /**
   * Submits a task, and returns a future to which further stages can be added. They run on rank 0,
   * and may wait for other tasks. {@code cancel(true)}, {@code orTimeout} and completing the future
   * by hand all interrupt the task, or drop it if it has not started.
   */
  public <T extends @Nullable Object> CompletableFuture<T> supplyAsync(Task<T> task) {
    return TaskFuture.<T>start(remotely(task, task), agents, agents::handOver);
  }

  /** Like {@link #supplyAsync}, for a task with no result. */
  public CompletableFuture<@Nullable Void> runAsync(Action task) {
    return TaskFuture.<@Nullable Void>start(
        remotely(new Running(task), task), agents, agents::handOver);
  }

  /** Like {@link #map(Mapper, Iterable, int)}, with one task for each input. */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
      Mapper<T, R> function, Iterable<? extends T> inputs) {
    return map(function, inputs, 1);
  }

  /** Like {@link #map(Mapper, Iterable, int, int)}, with 64 tasks in flight for each worker. */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
      Mapper<T, R> function, Iterable<? extends T> inputs, int chunkSize) {
    return map(function, inputs, chunkSize, usualInFlight);
  }

  /**
   * Applies the function to each input on the workers, and gives the results in the inputs' order.
   * The stream is lazy: tasks are submitted as it is read, so read it before the body returns.
   *
   * <p>If the function throws, the stream throws a {@link CompletionException} with that cause.
   * That cancels the tasks in flight, and so does closing the stream.
   *
   * @param chunkSize how many inputs travel together as one task
   * @param maxInFlight the most tasks that have been submitted and whose results are not yet read
   */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> map(
      Mapper<T, R> function, Iterable<? extends T> inputs, int chunkSize, int maxInFlight) {
    return results(function, inputs, true, chunkSize, maxInFlight);
  }

  /** Like {@link #map(Mapper, Iterable)}, and gives the results as they arrive. */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> mapUnordered(
      Mapper<T, R> function, Iterable<? extends T> inputs) {
    return mapUnordered(function, inputs, 1);
  }

  /** Like {@link #map(Mapper, Iterable, int)}, and gives the results as they arrive. */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> mapUnordered(
      Mapper<T, R> function, Iterable<? extends T> inputs, int chunkSize) {
    return mapUnordered(function, inputs, chunkSize, usualInFlight);
  }

  /** Like {@link #map(Mapper, Iterable, int, int)}, and gives the results as they arrive. */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> mapUnordered(
      Mapper<T, R> function, Iterable<? extends T> inputs, int chunkSize, int maxInFlight) {
    return results(function, inputs, false, chunkSize, maxInFlight);
  }

  private <T extends @Nullable Object, R extends @Nullable Object> Stream<R> results(
      Mapper<T, R> function,
      Iterable<? extends T> inputs,
      boolean ordered,
      int chunkSize,
      int maxInFlight) {
    Objects.requireNonNull(function, "the function is null");
    Function<List<T>, CompletableFuture<List<R>>> submit =
        chunk ->
            TaskFuture.<List<R>>start(
                remotely(new Chunk<T, R>(function, chunk), function), agents, Runnable::run);
    return new MapResults<T, R>(inputs, ordered, chunkSize, maxInFlight, submit).stream();
  }

  /** Like {@link #execute(Runnable)}, and makes a lambda serializable. */
  @SuppressWarnings("FunctionalInterfaceClash") // As above.
  public void execute(Action task) {
    execute((Runnable) task);
  }

  /** Runs the task on some rank. What it throws goes to rank 0's handler of uncaught exceptions. */
  @Override
  @SuppressWarnings("FunctionalInterfaceClash") // As above.
  public void execute(Runnable task) {
    // A completion service, as invokeAny uses, wraps the future that it got from newTaskFor.
    boolean prepared =
        task instanceof Remote<?>
            || task.getClass().getNestHost() == ExecutorCompletionService.class;
    agents.execute(prepared ? task : new Unattended(task, remotely(new Running(task), task)));
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
    return new Remote<>(remotely(task, task));
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
    Callable<?> remote = remotely(new Running(task), task);
    return new Remote<>(
        () -> {
          remote.call();
          return result;
        });
  }

  /** A callable that has an idle rank run a copy of the task. */
  @SuppressWarnings({"unchecked", "NullAway"}) // The result is what the task's copy returned.
  private <T extends @Nullable Object> Callable<T> remotely(Callable<?> task, Object submitted) {
    byte[] encoded = encode(task, Objects.requireNonNull(submitted));
    // A thread that is no agent runs a task that shutdownNow has handed back.
    return () -> (T) (Agents.includeThisThread() ? link.call(encoded) : task.call());
  }

  private byte[] encode(Callable<?> task, Object submitted) {
    try {
      return link.objects.pack(task);
    } catch (MpiException e) {
      String cure =
          submitted instanceof Serializable
              ? ""
              : "; declare the task as a RankExecutor.Task or RankExecutor.Action";
      throw new RejectedExecutionException(
          "the task cannot travel to another rank: " + e.reason() + cure, e);
    }
  }

  @Override
  public void shutdown() {
    agents.shutdown();
  }

  /**
   * Interrupts the running tasks on their ranks, and returns those that have not started. Of these,
   * it cancels the ones that belong to a {@link CompletableFuture} or a map.
   */
  @Override
  public List<Runnable> shutdownNow() {
    List<Runnable> waiting = new ArrayList<>(agents.shutdownNow());
    waiting.replaceAll(work -> work instanceof Unattended wrapper ? wrapper.task() : work);
    return waiting;
  }

  @Override
  public boolean isShutdown() {
    return agents.isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return agents.isTerminated();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return agents.awaitTermination(timeout, unit);
  }

  /** The future of a task that has been encoded. */
  private static final class Remote<T> extends FutureTask<T> {
    Remote(Callable<T> call) {
      super(call);
    }
  }

  /** A runnable in the form that travels. */
  private record Running(Runnable task) implements Task<@Nullable Object> {
    @Override
    public @Nullable Object call() {
      task.run();
      return null;
    }
  }

  /** Some inputs of a map, with its function. */
  private record Chunk<T extends @Nullable Object, R extends @Nullable Object>(
      Mapper<T, R> function, List<T> inputs) implements Task<List<R>> {
    @Override
    public List<R> call() throws Exception {
      List<R> results = new ArrayList<>(inputs.size());
      for (T input : inputs) {
        if (Thread.interrupted()) {
          throw new InterruptedException("the task was interrupted between two inputs");
        }
        results.add(function.apply(input));
      }
      return results;
    }
  }

  /** A task that has no future. */
  private record Unattended(Runnable task, Callable<?> remote) implements Runnable {
    @Override
    public void run() {
      try {
        remote.call();
      } catch (Exception e) {
        throw Errors.unchecked(e);
      }
    }
  }
}
