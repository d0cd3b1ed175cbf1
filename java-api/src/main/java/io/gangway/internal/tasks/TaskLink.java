package io.gangway.internal.tasks;

import io.gangway.ErrorClass;
import io.gangway.JavaSerialization;
import io.gangway.MpiException;
import io.gangway.MpiInterruptedException;
import io.gangway.RemoteTaskException;
import io.gangway.SendMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.messages.CopiedSends;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.objects.SizedReceives;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.report.Values;
import io.gangway.internal.types.Span;
import java.io.ObjectInputFilter;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The conversation between rank 0 and the ranks that run its tasks. Each task gets exactly one
 * outcome, also after an interrupt, so that rank 0 always knows which ranks are free.
 */
public final class TaskLink {
  public static final String OPERATION = "RankExecutor";

  // From rank 0.
  private static final int TASK = 0;
  private static final int INTERRUPT = 1;
  private static final int STOP = 2;

  /** Asks how the initializer went, and is answered like a task. */
  private static final int READY = 5;

  // To rank 0: a stand-in if the task threw, and then always the value.
  private static final int STAND_IN = 3;
  private static final int VALUE = 4;

  /** Looking for an interrupt only now and then leaves the core to the task. */
  private static final long LOOK_EVERY_MILLIS = 10;

  private static final byte[] NOTHING = {};
  private static final Outcome DONE = new Outcome(NOTHING, null);

  private static final ObjectInputFilter LISTS =
      ObjectInputFilter.Config.createFilter("java.util.ArrayList;java.util.Collections$*");

  /** Stand-ins must arrive whatever the user's codec can do. */
  private static final CodecFormat<RemoteTaskException> STAND_INS =
      new CodecFormat<>(
          OPERATION,
          JavaSerialization.standard()
              .acceptingOnly(RemoteTaskException.class, StackTraceElement.class)
              .withFilter(LISTS),
          RemoteTaskException.class);

  /**
   * How a task ended, in the form that travels back to rank 0.
   *
   * @param value the encoded result or exception; empty for an exception that cannot be encoded
   * @param standIn the encoded {@link RemoteTaskException} if the task threw
   */
  @SuppressWarnings("ArrayRecordComponent") // These are messages, which nobody compares or changes.
  private record Outcome(byte[] value, byte @Nullable [] standIn) {}

  public final CodecFormat<@Nullable Object> objects;
  private final CommHandle comm;
  private final Queue<Integer> idleRanks = new ConcurrentLinkedQueue<>();

  /** Talks on a communicator that nothing else uses. A rank that is alone runs its own tasks. */
  public TaskLink(CommHandle comm) {
    this.comm = comm;
    this.objects = CodecFormat.<@Nullable Object>on(OPERATION, comm, Object.class);
    for (int rank = comm.size() == 1 ? 0 : 1; rank < comm.size(); rank++) {
      idleRanks.add(rank);
    }
  }

  /**
   * Has an idle rank run the task, and returns or throws what the task does. An interrupt of this
   * thread is passed on to the task.
   */
  public @Nullable Object call(byte[] task) throws Exception {
    int rank = idleRanks.remove();
    Outcome outcome;
    try {
      outcome = rank == 0 ? perform(task) : delegate(task, rank, TASK);
    } finally {
      idleRanks.add(rank);
    }
    if (outcome.standIn == null) {
      return objects.unpack(rank, outcome.value);
    }
    Throwable thrown = thrown(rank, outcome.value, outcome.standIn);
    if (thrown instanceof Error error) {
      throw error;
    }
    throw (Exception) thrown;
  }

  /**
   * Waits until each worker has run its initializer, and throws if one has failed. A rank that is
   * alone runs this one. An agent does the waiting, since it must not be interrupted.
   */
  public void awaitReady(Callable<?> initializer, Agents agents) {
    try {
      CompletableFuture.runAsync(() -> checkReady(initializer), agents).join();
    } catch (CompletionException e) {
      throw Errors.unchecked(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private void checkReady(Callable<?> initializer) {
    for (int rank : idleRanks) {
      Outcome outcome = rank == 0 ? initialize(initializer) : delegate(NOTHING, rank, READY);
      if (outcome.standIn != null) {
        Throwable cause = thrown(rank, outcome.value, outcome.standIn);
        String reason = "the initializer failed on rank " + rank + ": " + cause;
        throw Errors.refuse(OPERATION, ErrorClass.OTHER, reason, cause);
      }
    }
  }

  private Outcome delegate(byte[] task, int rank, int tag) {
    send(Span.of(task), rank, tag);
    MessageHandle reply = awaitReply(rank);
    if (reply.status().tag() == VALUE) {
      return new Outcome(objects.receiveBytes(reply), null);
    }
    byte[] standIn = STAND_INS.receiveBytes(reply);
    try {
      return new Outcome(objects.receiveBytes(awaitReply(rank)), standIn);
    } catch (MpiException e) {
      // The exception is too large for this rank's codec.
      return new Outcome(NOTHING, standIn);
    }
  }

  private MessageHandle awaitReply(int rank) {
    while (true) {
      try {
        return Probing.await("MPI_Mprobe", comm, rank, Ranks.ANY_TAG, true);
      } catch (MpiInterruptedException e) {
        boolean unused = Thread.interrupted();
        // The rank may be sending its outcome, so this must not wait for it.
        CopiedSends.send(comm, Span.empty(), rank, INTERRUPT);
      }
    }
  }

  /** The task's own exception if it can be decoded, and else its stand-in. */
  private Throwable thrown(int rank, byte[] encoded, byte[] standIn) {
    Throwable thrown = STAND_INS.unpack(rank, standIn);
    try {
      if (encoded.length > 0
          && objects.unpack(rank, encoded) instanceof Throwable original
          && (original instanceof Exception || original instanceof Error)) {
        // Not every codec carries the trace.
        original.setStackTrace(thrown.getStackTrace());
        thrown = original;
      }
    } catch (MpiException e) {
      thrown.addSuppressed(e);
    }
    thrown.addSuppressed(Values.maker().thrownOn(rank));
    return thrown;
  }

  /** Ends {@link #serve} on all other ranks, which must be idle. */
  public void dismissAll() {
    for (int rank = 1; rank < comm.size(); rank++) {
      send(Span.empty(), rank, STOP);
    }
  }

  /** Runs the initializer if there is one, and then rank 0's tasks until it has no more. */
  public void serve(@Nullable Callable<?> initializer)
      throws InterruptedException, ExecutionException {
    ExecutorService thread =
        Executors.newSingleThreadExecutor(work -> Host.daemon("gangway-task", work));
    try {
      Outcome ready =
          initializer == null ? DONE : thread.submit(() -> initialize(initializer)).get();
      while (true) {
        MessageHandle order = awaitOrder();
        int tag = order.status().tag();
        if (tag == TASK && ready.standIn == null) {
          reply(supervise(order, thread));
          continue;
        }
        SizedReceives.discard(order);
        if (tag == STOP) {
          return;
        } else if (tag != INTERRUPT) {
          // A task gets here if the initializer has failed, and rank 0 had none and did not ask.
          reply(ready);
        }
      }
    } finally {
      thread.shutdown();
    }
  }

  private MessageHandle awaitOrder() {
    Caller caller = Caller.current();
    caller.idle = true;
    try {
      return Probing.await("MPI_Mprobe", comm, 0, Ranks.ANY_TAG, true);
    } finally {
      caller.idle = false;
    }
  }

  private void reply(Outcome outcome) {
    if (outcome.standIn != null) {
      send(Span.of(outcome.standIn), 0, STAND_IN);
    }
    send(Span.of(outcome.value), 0, VALUE);
  }

  /** Runs a task on the thread, and passes interrupts on. The executor clears a late one. */
  private Outcome supervise(MessageHandle order, ExecutorService thread)
      throws InterruptedException, ExecutionException {
    byte[] task;
    try {
      task = objects.receiveBytes(order);
    } catch (MpiException | OutOfMemoryError e) {
      return failure(e);
    }
    CompletableFuture<Thread> runner = new CompletableFuture<>();
    Future<Outcome> outcome =
        thread.submit(
            () -> {
              runner.complete(Thread.currentThread());
              return perform(task);
            });
    while (true) {
      try {
        return outcome.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (Probing.find("MPI_Iprobe", comm, 0, INTERRUPT, false, false) != null) {
          Receives.receive(comm, Span.empty(), 0, INTERRUPT);
          runner.get().interrupt();
        }
      }
    }
  }

  private Outcome initialize(Callable<?> initializer) {
    try {
      initializer.call();
      return DONE;
    } catch (Throwable e) {
      return failure(e);
    }
  }

  private Outcome perform(byte[] task) {
    try {
      Object decoded = objects.unpack(0, task);
      if (decoded instanceof Callable<?> callable) {
        return new Outcome(objects.pack(callable.call()), null);
      }
      return failure(new IllegalArgumentException("the codec turned a task into " + decoded));
    } catch (Throwable e) {
      return failure(e);
    }
  }

  private Outcome failure(Throwable thrown) {
    byte[] standIn = STAND_INS.pack(Values.maker().standingFor(thrown));
    try {
      return new Outcome(objects.pack(thrown), standIn);
    } catch (RuntimeException | Error e) {
      return new Outcome(NOTHING, standIn);
    }
  }

  private void send(Span data, int rank, int tag) {
    Sends.send(comm, data, rank, tag, SendMode.STANDARD);
  }
}
