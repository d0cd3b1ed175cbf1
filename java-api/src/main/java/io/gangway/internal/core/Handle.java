package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;

/**
 * An object of the library's, such as a communicator. It refuses use after it is closed, and is
 * freed only when no call outside the gate and no open request depends on it. Guarded by the gate.
 */
public abstract class Handle {
  public long handle;

  private boolean closed;
  private int users;

  /** The class of error for use after closing. */
  public final ErrorClass errorClass;

  protected Handle(ErrorClass errorClass) {
    this.errorClass = errorClass;
  }

  /** Frees the library's object, and returns the error code. */
  public abstract int freeHandle();

  /** The handle, unless this object is closed. */
  public final long live(String operation) {
    if (closed) {
      throw Errors.refuse(operation, errorClass, this + " has been closed");
    }
    return handle;
  }

  public final long live(Call call) {
    return live(call.operation());
  }

  public final boolean isClosed() {
    return closed;
  }

  /** Whether something has retained this object. */
  public final boolean isInUse() {
    return users > 0;
  }

  /** Puts off the freeing until {@link #release}. */
  public final void retain() {
    users++;
  }

  public final void release() {
    if (--users == 0 && closed) {
      free("close");
    }
  }

  /** Closes this object. Does nothing the second time, or once MPI has finished. */
  public final void closeHandle(String operation) {
    try (Caller unused = Gate.lock(operation)) {
      if (!closed && Gate.isOpen()) {
        // Entering again applies the rules on which thread may call.
        Gate.leave(Gate.enter(operation));
        closed = true;
        if (users == 0) {
          free(operation);
        }
      }
    }
  }

  /** Marks this object closed after some other call has freed it. */
  public final void markFreed() {
    closed = true;
    retain();
  }

  private void free(String operation) {
    if (Gate.isOpen()) {
      Errors.check(freeHandle(), operation);
    }
  }
}
