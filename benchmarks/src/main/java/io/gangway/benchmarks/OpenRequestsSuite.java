package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * One rank opens many receives, then sends to itself and completes them one by one. The CPU time of
 * the whole process for each request should not depend on how many are open.
 */
public final class OpenRequestsSuite {
  private static final int[] SIZES = {1_000, 10_000, 100_000};

  /** The work for one figure: smaller sizes are repeated. */
  private static final int REQUESTS = 100_000;

  /** After this time a figure is taken from the requests that have completed. */
  private static final long LIMIT_NANOS = 400_000_000;

  /** Open receives, with the way to complete one by its index, and the way to complete the rest. */
  private record Receives(IntConsumer complete, IntConsumer completeFrom) {}

  private final Communicator world;
  private final Table table;
  private final Data message = Data.of(new int[1]);

  private OpenRequestsSuite(Communicator world) {
    this.world = world;
    table = new Table(world);
  }

  public static void main(String[] args) {
    Mpi.run(mpi -> new OpenRequestsSuite(mpi.world()).run(mpi));
  }

  private void run(Mpi mpi) {
    Comparison.loadTwins();
    measure("await", open -> micros(open, this::awaited));
    measure("awaitAny", open -> micros(open, this::awaitedAsAny));
    measure("futures", open -> micros(open, this::futures));
    measure("objects", open -> micros(open, this::objects));
    measure("C's MPI_Wait", open -> microsInC(mpi, open));
  }

  private void measure(String name, IntToDoubleFunction micros) {
    List<String> rows =
        Arrays.stream(SIZES)
            .mapToObj(
                size -> String.format(Locale.ROOT, "CPU us per request, %s, %,d open", name, size))
            .toList();
    if (rows.stream().noneMatch(Table::wants)) {
      return;
    }
    // Two runs let the compiler finish, whose CPU time would count too.
    double unused = micros.applyAsDouble(SIZES[0]) + micros.applyAsDouble(SIZES[0]);
    double first = 0;
    for (int i = 0; i < SIZES.length; i++) {
      double latest = micros.applyAsDouble(SIZES[i]);
      first = i == 0 ? latest : first;
      table.cell(
          rows.get(i), Table.NO_TARGET, latest, i == 0 ? "" : Table.decimal(latest / first), "");
    }
  }

  /** The mean time to open a receive, plus the mean time to send to one and complete it. */
  private static double micros(int open, IntFunction<Receives> opener) {
    long deadline = System.nanoTime() + LIMIT_NANOS;
    long opening = 0;
    long completing = 0;
    int opened = 0;
    int completed = 0;
    while (opened < REQUESTS && System.nanoTime() < deadline) {
      long start = MessageTwins.processCpuNanos();
      Receives receives = opener.apply(open);
      long middle = MessageTwins.processCpuNanos();
      long end = System.nanoTime() + LIMIT_NANOS;
      int done = 0;
      do {
        receives.complete().accept(done++);
      } while (done < open && (done % 16 != 0 || System.nanoTime() < end));
      completing += MessageTwins.processCpuNanos() - middle;
      opening += middle - start;
      opened += open;
      completed += done;
      receives.completeFrom().accept(done);
    }
    return ((double) opening / opened + (double) completing / completed) / 1e3;
  }

  private static double microsInC(Mpi mpi, int open) {
    long start = MessageTwins.processCpuNanos();
    for (int opened = 0; opened < REQUESTS; opened += open) {
      mpi.callNative(() -> MessageTwins.completeOneByOne(open));
    }
    return (MessageTwins.processCpuNanos() - start) / 1e3 / REQUESTS;
  }

  private Receives awaited(int open) {
    Request[] requests = receives(open);
    return completing(requests, i -> requests[i].await());
  }

  private Receives awaitedAsAny(int open) {
    Request[] requests = receives(open);
    return completing(requests, i -> Request.awaitAny(requests[i]));
  }

  private Receives futures(int open) {
    Request[] requests = receives(open);
    List<CompletableFuture<?>> futures =
        Arrays.stream(requests).<CompletableFuture<?>>map(Request::toFuture).toList();
    return completing(requests, i -> futures.get(i).join());
  }

  private Request[] receives(int open) {
    Request[] requests = new Request[open];
    Arrays.setAll(requests, i -> world.receiveAsync(Data.of(new int[1]), 0, 0));
    return requests;
  }

  private Receives completing(Request[] requests, IntConsumer wait) {
    return new Receives(
        i -> {
          world.send(message, 0, 0);
          wait.accept(i);
        },
        from -> {
          for (int i = from; i < requests.length; i++) {
            world.send(message, 0, 0);
          }
          Request.awaitAll(Arrays.copyOfRange(requests, from, requests.length));
        });
  }

  private Receives objects(int open) {
    List<CompletableFuture<Integer>> futures =
        IntStream.range(0, open)
            .mapToObj(i -> world.receiveObjectAsync(Integer.class, 0, 0))
            .toList();
    return new Receives(
        i -> {
          Request sent = world.sendObjectAsync(i, 0, 0);
          futures.get(i).join();
          sent.await();
        },
        from -> futures.subList(from, open).forEach(future -> future.cancel(false)));
  }
}
