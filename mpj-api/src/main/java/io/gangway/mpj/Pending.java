package io.gangway.mpj;

import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.Status;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation that has started: a request, the future of some objects' bytes, or neither. */
public final class Pending {
  private static final int SPINS = 200;
  private static final long NAP_NANOS = 100_000;

  private final @Nullable Request request;
  private final @Nullable CompletableFuture<? extends byte @Nullable []> future;

  /** Waits, and puts what has come into the program's array. */
  private final Supplier<Arrival> ending;

  /** Whether only {@link #ending} can put the message into the program's array. */
  private boolean needsEnding;

  private Pending(
      @Nullable Request request,
      @Nullable CompletableFuture<? extends byte @Nullable []> future,
      Supplier<Arrival> ending) {
    this.request = request;
    this.future = future;
    this.ending = ending;
    needsEnding = future != null;
  }

  Pending needingItsEnding() {
    needsEnding = true;
    return this;
  }

  static Pending done(Arrival arrival) {
    return new Pending(null, null, () -> arrival);
  }

  static Pending of(Request request, Function<Status, Arrival> ending) {
    return new Pending(
        request,
        null,
        () -> {
          Status status = request.await();
          return status.isCancelled() ? Arrival.CANCELLED : ending.apply(status);
        });
  }

  static Pending of(
      CompletableFuture<? extends byte @Nullable []> future, Function<byte[], Arrival> ending) {
    return new Pending(
        null,
        future,
        () -> {
          try {
            return ending.apply(Objects.requireNonNull(future.join()));
          } catch (CancellationException e) {
            return Arrival.CANCELLED;
          } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
          }
        });
  }

  /** Waits for the end. Call it once. */
  public Arrival await() {
    return ending.get();
  }

  /** Polls once, and tells whether {@link #await} would return at once. */
  public boolean test() {
    if (request != null) {
      return request.test().isPresent();
    } else if (future != null && !future.isDone()) {
      Mpi.current().orElseThrow().progress().step();
    }
    return future == null || future.isDone();
  }

  public void cancel() {
    needsEnding = false;
    if (request != null) {
      request.cancel();
    } else if (future != null) {
      future.cancel(false);
    }
  }

  public void free() {
    if (needsEnding) {
      throw new IllegalStateException(
          "a receive of objects, of packed data or with gaps fills its array in Wait or Test:"
              + " call one of those in place of Free, or Cancel it first");
    }
    if (request != null) {
      request.free();
    }
  }

  /** Waits until {@link #test} is true of one of these, of which there is at least one. */
  public static void awaitAny(List<Pending> all) {
    Request[] requests =
        all.stream().map(one -> one.request).filter(Objects::nonNull).toArray(Request[]::new);
    if (requests.length == all.size()) {
      Request.awaitAny(requests);
      return;
    }
    for (long round = 0; all.stream().noneMatch(Pending::test); round++) {
      if (round < SPINS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
  }
}
