package io.gangway.internal.messages;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.types.Span;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Receives a message of unknown length into a new array. The poll that finds the message also
 * starts its transfer, and this finishes when that does.
 *
 * <p>Any thread may give it up until it has claimed a message. That needs no gate, since a time-out
 * must also work during another thread's collective. The monitor decides between the two.
 */
public final class BytesReceive extends Probe implements Consumer<RequestState> {
  private final int mostBytes;
  private boolean claimed;
  private volatile boolean givenUp;
  private byte @Nullable [] content;

  public BytesReceive(String operation, CommHandle on, int mostBytes) {
    super(operation, new MessageHandle(on));
    this.mostBytes = mostBytes;
  }

  /** Takes its place after the probes that were started earlier. Hold the gate. */
  public void start(CommHandle on, int source, int messageTag) {
    begin(on, source, messageTag, -1);
    Observation.observer().expecting(this);
  }

  /** Makes sure that this takes no message, or else returns false because it has one. */
  public synchronized boolean giveUp() {
    givenUp = !claimed;
    return !claimed;
  }

  /** Withdraws it after {@link #giveUp}. If the gate is not to be had, a later poll does that. */
  public void withdrawSoon() {
    Caller caller = Caller.current();
    if (!isDone() && Gate.admits(caller) && Gate.lockUnlessBlocked(caller, operation)) {
      try (caller) {
        withdrawIfReceive();
      }
    }
  }

  @Override
  public boolean isGivenUp() {
    return givenUp;
  }

  /**
   * Hands over the bytes, once this has succeeded. If the message was too long, or the heap too
   * full, there are none, and {@link #message} is yet to be received.
   */
  public byte @Nullable [] takeBytes() {
    byte[] taken = content;
    content = null;
    return taken;
  }

  @Override
  synchronized boolean claim(int source, int seenTag) {
    claimed = !givenUp && super.claim(source, seenTag);
    return claimed;
  }

  @Override
  void found() {
    try {
      if (bytes <= mostBytes) {
        byte[] room = new byte[(int) bytes];
        Objects.requireNonNull(message).receiveFor(this, Span.of(room));
        content = room;
        return;
      }
    } catch (VirtualMachineError e) {
      // The message stays claimed, for a thread that can wait for memory.
    } catch (RuntimeException | Error e) {
      fail(e);
      return;
    }
    finish();
  }

  /** The transfer has ended. */
  @Override
  public void accept(RequestState transfer) {
    RuntimeException cause = transfer.failure();
    if (cause == null) {
      finish();
    } else {
      fail(cause);
    }
  }

  @Override
  protected void withdraw() {
    if (!claimed) {
      super.withdraw();
    }
  }
}
