package io.gangway.internal.tasks;

import static io.gangway.internal.tasks.TaskOutcome.OPERATION;

import io.gangway.MpiException;
import io.gangway.MpiInterruptedException;
import io.gangway.SendMode;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.messages.Probing;
import io.gangway.internal.messages.Receives;
import io.gangway.internal.messages.Sends;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.objects.SizedReceives;
import io.gangway.internal.objects.ValueFormat;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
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
  // From rank 0.
  private static final int TASK = 0;
  private static final int INTERRUPT = 1;
  private static final int STOP = 2;

  // To rank 0: a stand-in if the task threw, and then always the value.
  private static final int STAND_IN = 3;
  private static final int VALUE = 4;

  /** Looking for an interrupt only now and then leaves the core to the task. */
  private static final long LOOK_EVERY_MILLIS = 10;

  public final CodecFormat<@Nullable Object> objects;
  private final CommHandle comm;

  /** Talks on a communicator that nothing else uses. */
  public TaskLink(CommHandle comm) {
    this.comm = comm;
    this.objects = CodecFormat.<@Nullable Object>on(comm, Object.class);
  }

  /** Has an idle rank run the task. An interrupt of this thread is passed on to the task. */
  public TaskOutcome call(int rank, byte[] task) {
    if (rank == comm.rank()) {
      return TaskOutcome.of(task, objects);
    }
    send(Span.of(task), rank, TASK);
    MessageHandle reply = awaitReply(rank);
    if (reply.status().tag() == VALUE) {
      return new TaskOutcome(receive(reply, objects), null);
    }
    byte[] standIn = receive(reply, TaskOutcome.STAND_INS);
    try {
      return new TaskOutcome(receive(awaitReply(rank), objects), standIn);
    } catch (MpiException e) {
      // The exception is too large for this rank's codec.
      return new TaskOutcome(new byte[0], standIn);
    }
  }

  private MessageHandle awaitReply(int rank) {
    while (true) {
      try {
        return Probing.await("MPI_Mprobe", comm, rank, Ranks.ANY_TAG, true);
      } catch (MpiInterruptedException e) {
        boolean unused = Thread.interrupted();
        send(Span.empty(), rank, INTERRUPT);
      }
    }
  }

  /** Ends {@link #serve} on all other ranks, which must be idle. */
  public void dismissAll() {
    for (int rank = 1; rank < comm.size(); rank++) {
      send(Span.empty(), rank, STOP);
    }
  }

  /** Runs rank 0's tasks until it has no more. */
  public void serve() throws InterruptedException, ExecutionException {
    ExecutorService thread =
        Executors.newSingleThreadExecutor(work -> Host.daemon("gangway-task", work));
    try {
      while (true) {
        MessageHandle order = Probing.await("MPI_Mprobe", comm, 0, Ranks.ANY_TAG, true);
        if (order.status().tag() == TASK) {
          reply(run(order, thread));
        } else if (order.receive(Span.empty()).tag() == STOP) {
          // The other empty order is an interrupt that came after its task had ended.
          return;
        }
      }
    } finally {
      thread.shutdown();
    }
  }

  private TaskOutcome run(MessageHandle order, ExecutorService thread)
      throws InterruptedException, ExecutionException {
    Run run;
    try {
      run = new Run(receive(order, objects));
    } catch (MpiException | OutOfMemoryError e) {
      return TaskOutcome.ofFailure(e, objects);
    }
    Future<TaskOutcome> outcome = thread.submit(run::perform);
    while (true) {
      try {
        return outcome.get(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        if (Probing.find("MPI_Iprobe", comm, 0, INTERRUPT, false, false) != null) {
          Receives.receive(comm, Span.empty(), 0, INTERRUPT);
          run.interrupt();
        }
      }
    }
  }

  private void reply(TaskOutcome outcome) {
    byte[] standIn = outcome.standIn();
    if (standIn != null) {
      send(Span.of(standIn), 0, STAND_IN);
    }
    send(Span.of(outcome.value()), 0, VALUE);
  }

  private static byte[] receive(MessageHandle message, ValueFormat<?> packing) {
    byte[] bytes = SizedReceives.roomFor(OPERATION, message, packing);
    message.receive(Span.of(bytes));
    return bytes;
  }

  /** One task, which an interrupt reaches even before it starts. Its executor clears a late one. */
  private final class Run {
    private final byte[] task;
    private @Nullable Thread runner;
    private boolean interrupted;

    Run(byte[] task) {
      this.task = task;
    }

    TaskOutcome perform() {
      synchronized (this) {
        runner = Thread.currentThread();
        if (interrupted) {
          runner.interrupt();
        }
      }
      return TaskOutcome.of(task, objects);
    }

    synchronized void interrupt() {
      interrupted = true;
      if (runner != null) {
        runner.interrupt();
      }
    }
  }

  private void send(Span data, int rank, int tag) {
    Sends.send(comm, data, rank, tag, SendMode.STANDARD);
  }
}
