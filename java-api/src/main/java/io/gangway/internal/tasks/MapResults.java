package io.gangway.internal.tasks;

import static io.gangway.internal.tasks.TaskLink.OPERATION;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The results of a map. The thread that reads them also cuts the inputs into tasks. */
public final class MapResults<T extends @Nullable Object, R extends @Nullable Object>
    implements Spliterator<R> {
  /**
   * How a map is run.
   *
   * @param maxInFlight the most tasks that have been submitted and whose results are not yet taken
   */
  public record Plan(boolean ordered, int chunkSize, int maxInFlight) {
    public Plan {
      requirePositive("chunkSize", chunkSize);
      requirePositive("maxInFlight", maxInFlight);
    }

    private static void requirePositive(String name, int value) {
      if (value < 1) {
        throw Errors.refuse(
            OPERATION, ErrorClass.ARGUMENT, name + " must be positive, not " + value);
      }
    }
  }

  private final Iterator<? extends T> inputs;
  private final Plan plan;
  private final Function<List<T>, CompletableFuture<List<R>>> submit;
  private final Set<Future<List<R>>> inFlight = ConcurrentHashMap.newKeySet();

  /** Tasks join this when they are submitted if order counts, and else when they end. */
  private final BlockingQueue<Future<List<R>>> due = new LinkedBlockingQueue<>();

  private Iterator<R> taken = Collections.emptyIterator();
  private volatile boolean stopped;

  private MapResults(
      Iterator<? extends T> inputs,
      Plan plan,
      Function<List<T>, CompletableFuture<List<R>>> submit) {
    this.inputs = inputs;
    this.plan = plan;
    this.submit = submit;
  }

  /** A lazy stream of what the submitted chunks give. Closing it cancels them. */
  public static <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
      Iterable<? extends T> inputs,
      Plan plan,
      Function<List<T>, CompletableFuture<List<R>>> submit) {
    MapResults<T, R> results = new MapResults<T, R>(inputs.iterator(), plan, submit);
    return StreamSupport.stream(results, false).onClose(results::stop);
  }

  @Override
  public boolean tryAdvance(Consumer<? super R> action) {
    try {
      if (!taken.hasNext()) {
        fill();
        if (inFlight.isEmpty()) {
          return false;
        }
        taken = take().iterator();
      }
      action.accept(taken.next());
      return true;
    } catch (RuntimeException | Error e) {
      stop();
      throw e;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // That stage only runs its action.
  private void fill() {
    while (!stopped && inFlight.size() < plan.maxInFlight && inputs.hasNext()) {
      List<T> chunk = new ArrayList<>();
      while (chunk.size() < plan.chunkSize && inputs.hasNext()) {
        chunk.add(inputs.next());
      }
      CompletableFuture<List<R>> task = submit.apply(chunk);
      inFlight.add(task);
      if (plan.ordered) {
        due.add(task);
      } else {
        task.whenComplete((results, failure) -> due.add(task));
      }
    }
    if (stopped) {
      throw new CancellationException("the map has failed or its stream has been closed");
    }
  }

  @SuppressWarnings("CollectionUndefinedEquality") // A task is known by its identity.
  private List<R> take() {
    try {
      Future<List<R>> task = due.take();
      List<R> results = task.get();
      inFlight.remove(task);
      return results;
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Values.maker().interrupted(OPERATION);
    }
  }

  private void stop() {
    stopped = true;
    inFlight.forEach(task -> task.cancel(true));
  }

  @Override
  public @Nullable Spliterator<R> trySplit() {
    return null;
  }

  @Override
  public long estimateSize() {
    return Long.MAX_VALUE;
  }

  @Override
  public int characteristics() {
    return plan.ordered ? ORDERED : 0;
  }
}
