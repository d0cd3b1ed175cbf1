package io.gangway.compat.objects;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.MpiInterruptedException;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.Status;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** A way to receive a message that gives up after some time. */
interface Attempt {
  int MOST_BYTES = 100_000;

  /** Returns the message, or null if it gave up. It leaves no receive open. */
  byte[] receive(int micros) throws Exception;

  /** The ways to receive a {@code byte[]} that was sent as an object. */
  static List<Attempt> onObjects(Mpi mpi, Communicator world, int source, int tag) {
    Supplier<CompletableFuture<byte[]>> start =
        () -> world.receiveObjectAsync(byte[].class, source, tag);
    return List.of(
        micros -> unlessTimedOut(start.get().orTimeout(micros, MICROSECONDS)),
        micros -> start.get().completeOnTimeout(null, micros, MICROSECONDS).get(),
        micros -> {
          CompletableFuture<byte[]> future = start.get();
          try {
            return future.get(micros, MICROSECONDS);
          } catch (TimeoutException e) {
            return future.cancel(false) ? null : future.join();
          }
        },
        micros -> {
          CompletableFuture<byte[]> future = start.get();
          LockSupport.parkNanos(MICROSECONDS.toNanos(micros));
          future.complete(null);
          return future.join();
        },
        micros -> {
          CompletableFuture<byte[]> future = start.get();
          interruptedAfter(micros, future::get);
          return future.cancel(false) ? null : future.join();
        },
        micros -> {
          CompletableFuture<byte[]> future = inScope(mpi, micros, start);
          return future.isCancelled() ? null : future.getNow(new byte[0]);
        },
        micros -> interruptedAfter(micros, () -> world.receiveObject(byte[].class, source, tag)));
  }

  /** The ways to receive plain data. */
  static List<Attempt> onData(Mpi mpi, Communicator world, int source, int tag) {
    Function<Data, Request> start = data -> world.receiveAsync(data, source, tag);
    return List.of(
        into(
            (data, micros) -> {
              Request request = start.apply(data);
              return request.await(duration(micros)).orElseGet(() -> cancel(request));
            }),
        into(
            (data, micros) -> {
              Request request = start.apply(data);
              Status status = unlessTimedOut(request.toFuture().orTimeout(micros, MICROSECONDS));
              return status != null ? status : cancel(request);
            }),
        into(
            (data, micros) -> {
              Request request = start.apply(data);
              interruptedAfter(micros, request.toFuture()::get);
              return request.toFuture().cancel(false) ? null : request.await();
            }),
        into((data, micros) -> inScope(mpi, micros, () -> start.apply(data)).await()),
        into((data, micros) -> interruptedAfter(micros, () -> world.receive(data, source, tag))),
        micros -> interruptedAfter(micros, () -> world.receiveArray(byte[].class, source, tag)));
  }

  /** An attempt that fills the data. If it gives up, its status is null or cancelled. */
  interface Filling {
    Status receive(Data data, int micros) throws Exception;
  }

  private static Attempt into(Filling filling) {
    return micros -> {
      byte[] room = new byte[MOST_BYTES];
      Status status = filling.receive(Data.of(room), micros);
      return status == null || status.isCancelled()
          ? null
          : Arrays.copyOf(room, (int) status.byteSize());
    };
  }

  private static Duration duration(int micros) {
    return Duration.of(micros, ChronoUnit.MICROS);
  }

  private static Status cancel(Request request) {
    request.cancel();
    return request.await();
  }

  private static <T> T inScope(Mpi mpi, int micros, Supplier<T> start) {
    try (RequestScope scope = mpi.scope()) {
      T started = start.get();
      scope.awaitAll(duration(micros));
      return started;
    }
  }

  private static <T> T unlessTimedOut(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        return null;
      }
      throw e;
    }
  }

  /** Returns null if the interrupt ends the call, and leaves no interrupt behind. */
  private static <T> T interruptedAfter(int micros, Callable<T> call) throws Exception {
    CompletableFuture<Void> interrupt =
        CompletableFuture.runAsync(
            Thread.currentThread()::interrupt,
            CompletableFuture.delayedExecutor(micros, MICROSECONDS, Runnable::run));
    try {
      return call.call();
    } catch (InterruptedException | MpiInterruptedException e) {
      return null;
    } finally {
      interrupt.join();
      Thread.interrupted();
    }
  }
}
