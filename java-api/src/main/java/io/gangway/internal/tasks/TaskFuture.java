package io.gangway.internal.tasks;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A task's future, which stops the task if the program ends it early. The task is stopped first,
 * since the stages that then run may need its rank.
 */
public final class TaskFuture<T extends @Nullable Object> extends CompletableFuture<T>
    implements RunnableFuture<T> {
  /** This keeps an interrupt from reaching the agent's next task. */
  private final FutureTask<T> running;

  private TaskFuture(Callable<T> call, Executor completer) {
    running =
        new FutureTask<T>(call) {
          @Override
          protected void set(T result) {
            super.set(result);
            if (!isCancelled()) {
              completer.execute(() -> TaskFuture.super.complete(result));
            }
          }

          @Override
          protected void setException(Throwable thrown) {
            super.setException(thrown);
            if (!isCancelled()) {
              completer.execute(() -> fail(thrown));
            }
          }
        };
  }

  /** Has an agent make the call, and the completer pass on its outcome. */
  public static <T extends @Nullable Object> CompletableFuture<T> start(
      Callable<T> call, Agents agents, Executor completer) {
    TaskFuture<T> future = new TaskFuture<T>(call, completer);
    agents.execute(future);
    return future;
  }

  private void fail(Throwable thrown) {
    // A future would take these two for its own, and not report them as the cause.
    boolean mistakable =
        thrown instanceof CancellationException || thrown instanceof CompletionException;
    super.completeExceptionally(mistakable ? new CompletionException(thrown) : thrown);
  }

  @Override
  public void run() {
    running.run();
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    running.cancel(mayInterruptIfRunning);
    return super.cancel(mayInterruptIfRunning);
  }

  @Override
  public boolean complete(T value) {
    running.cancel(true);
    return super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    Objects.requireNonNull(failure);
    running.cancel(true);
    return super.completeExceptionally(failure);
  }
}
