package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether a collective blocks or returns a request. */
enum Form {
  BLOCKING,
  ASYNC;

  /** Makes whichever of the two calls this form means; a blocking one gives no request. */
  io.gangway.@Nullable Request call(Runnable blocking, Supplier<io.gangway.Request> async) {
    if (this == ASYNC) {
      return async.get();
    }
    blocking.run();
    return null;
  }
}
