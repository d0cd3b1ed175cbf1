package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.SessionCalls;
import io.gangway.internal.core.Handle;

public final class SessionHandle extends Handle {
  /** Whether native code made it, and will finalize it. */
  private final boolean borrowed;

  public SessionHandle(long handle, boolean borrowed) {
    super(ErrorClass.SESSION);
    this.handle = handle;
    this.borrowed = borrowed;
  }

  @Override
  public int freeHandle() {
    return borrowed ? 0 : SessionCalls.finish(handle);
  }

  @Override
  public String toString() {
    return "the session";
  }
}
