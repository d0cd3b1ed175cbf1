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
import java.util.Spliterators;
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
    extends Spliterators.AbstractSpliterator<R> {
  private final Iterator<? extends T> inputs;
  private final int chunkSize;
  private final int maxInFlight;
  private final Function<List<T>, CompletableFuture<List<R>>> submit;
  private final Set<Future<List<R>>> inFlight = ConcurrentHashMap.newKeySet();

  /** Tasks join this when they are submitted if order counts, and else when they end. */
  private final BlockingQueue<Future<List<R>>> due = new LinkedBlockingQueue<>();

  private Iterator<R> taken = Collections.emptyIterator();
  private volatile boolean stopped;

  /** A task is in flight from when it is submitted until its results are taken. */
  public MapResults(
      Iterable<? extends T> inputs,
      boolean ordered,
      int chunkSize,
      int maxInFlight,
      Function<List<T>, CompletableFuture<List<R>>> submit) {
    super(Long.MAX_VALUE, ordered ? ORDERED : 0);
    this.chunkSize = positive("chunkSize", chunkSize);
    this.maxInFlight = positive("maxInFlight", maxInFlight);
    this.inputs = inputs.iterator();
    this.submit = submit;
  }

  private static int positive(String name, int value) {
    if (value < 1) {
      throw Errors.refuse(OPERATION, ErrorClass.ARGUMENT, name + " must be positive, not " + value);
    }
    return value;
  }

  /** A lazy stream of what the submitted chunks give. Closing it cancels them. */
  public Stream<R> stream() {
    return StreamSupport.stream(this, false).onClose(this::stop);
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
    while (!stopped && inFlight.size() < maxInFlight && inputs.hasNext()) {
      List<T> chunk = new ArrayList<>();
      while (chunk.size() < chunkSize && inputs.hasNext()) {
        chunk.add(inputs.next());
      }
      CompletableFuture<List<R>> task = submit.apply(chunk);
      inFlight.add(task);
      if (hasCharacteristics(ORDERED)) {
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

  /** A split would read ahead of the bound on tasks in flight. */
  @Override
  public @Nullable Spliterator<R> trySplit() {
    return null;
  }
}
