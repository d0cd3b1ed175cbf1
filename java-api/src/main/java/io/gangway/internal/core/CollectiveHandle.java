package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.ScopeBody;
import io.gangway.internal.report.Errors;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A window or file, which its ranks free together. The runtime holds each until then, so that the
 * collector cannot take memory that other ranks still use. Guarded by the gate.
 */
public abstract class CollectiveHandle extends Handle {
  private static final Deque<CollectiveHandle> OPEN = new ArrayDeque<>();

  static {
    Ending.beforeFinish(CollectiveHandle::disposeOfAll);
  }

  /** Whether native code made the object, and will free it. */
  public boolean borrowed;

  /** The calls that are using the handle outside the gate. */
  private int callsAway;

  protected CollectiveHandle(ErrorClass errorClass) {
    super(errorClass);
  }

  /** Frees this object together with the other ranks. Does nothing the second time. */
  public abstract void dispose();

  /** Ends whatever the program left unfinished that would stop {@link #dispose}. */
  public abstract void windUp();

  /** Takes charge of what the library has just made. */
  public final void opened(long made) {
    handle = made;
    OPEN.push(this);
  }

  /** Refuses all later use, and returns the handle, which the caller must free. */
  public final long retire(Call call) {
    long retired = live(call);
    if (callsAway > 0) {
      throw call.refuse(errorClass, "another thread is still in a call on " + this);
    }
    markFreed();
    OPEN.remove(this);
    return retired;
  }

  /** Like {@link Gate#beginBlocking}, and keeps other threads from freeing this meanwhile. */
  public final int beginBlocking(Caller caller, String operation, int peer, long bytes) {
    callsAway++;
    return Gate.beginBlocking(caller, operation, peer, bytes);
  }

  public final void endBlocking(Caller caller, int holds) {
    Gate.endBlocking(caller, holds);
    callsAway--;
  }

  /** Runs a shim function that may wait for other ranks, and returns its error code. */
  public final int blocking(Call call, IntSupplier function) {
    Caller caller = Caller.current();
    int holds = beginBlocking(caller, call.operation(), Caller.NONE, -1);
    try {
      return function.getAsInt();
    } finally {
      endBlocking(caller, holds);
    }
  }

  /** Whether this has been freed. Any thread may ask, also after MPI has finished. */
  public final boolean isDisposed(String operation) {
    try (Call unused = Call.openAnytime(operation)) {
      return isClosed();
    }
  }

  /** Runs the body and frees this. A throw ends the job, since the others would wait for ever. */
  public final <T> void runScope(T self, ScopeBody<T> body) {
    try {
      body.run(self);
      dispose();
    } catch (Throwable thrown) {
      Ending.abort("the scope of " + this + " threw, which ends the job", thrown);
    }
  }

  @Override
  public final int freeHandle() {
    throw Errors.refuse("close", ErrorClass.INTERNAL, this + " cannot be freed by one rank");
  }

  /**
   * Frees what the program left open, newest first. The other ranks may be waiting in that very
   * call, and otherwise they do the same here.
   */
  private static void disposeOfAll() {
    CollectiveHandle left = newest();
    if (left == null) {
      return;
    }
    Watchdog watchdog = Watchdog.forShutdown();
    for (; left != null; left = newest()) {
      try {
        left.windUp();
        left.dispose();
      } catch (RuntimeException e) {
        Ending.abort(left + " was left open and cannot be freed, which ends the job", e);
      }
    }
    watchdog.stop();
  }

  private static @Nullable CollectiveHandle newest() {
    try (Call unused = Call.openAnytime("MPI_Finalize")) {
      return OPEN.peek();
    }
  }
}
