package io.gangway.internal.collectives;

import io.gangway.bridge.CollectiveCalls;
import io.gangway.internal.core.Crowding;

/** How a collective runs. In the order of {@code collectives.c}. */
public enum Form {
  BLOCKING,
  ASYNC,
  PERSISTENT;

  /** The form in which the library is called, and whose faults must be worked around. */
  Form called() {
    return this == BLOCKING && Crowding.isPolled() ? ASYNC : this;
  }

  /** What the shim knows this as. */
  int code() {
    Form called = called();
    return called.ordinal() | (called == this ? 0 : CollectiveCalls.AWAITED);
  }
}
