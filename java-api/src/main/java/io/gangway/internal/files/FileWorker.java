package io.gangway.internal.files;

import io.gangway.Status;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Engine;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.report.Host;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * The thread that turns blocking file accesses into non-blocking ones. The libraries' own do not
 * survive an error such as a full disk: Open MPI 4 crashes, and MPICH 4 and 5 never complete them.
 */
final class FileWorker {
  private static final Executor THREAD =
      Executors.newSingleThreadExecutor(work -> Host.daemon("gangway-files", work));

  private FileWorker() {}

  /** Runs the access under the gate, later if a thread of Gangway's may call MPI. Hold the gate. */
  static void submit(RequestState request, Supplier<Status> access) {
    // Inside callNative the caller keeps the gate, so it could never wait for the thread.
    if (Engine.isRunning() && Caller.current().holds() == 1) {
      THREAD.execute(() -> run(request, access));
    } else {
      run(request, access);
    }
  }

  /** Runs the access now, and finishes its request with the outcome. */
  static void run(RequestState request, Supplier<Status> access) {
    Caller caller = Caller.current();
    Gate.lock(caller, request.operation);
    try {
      Status status;
      try {
        status = access.get();
      } catch (RuntimeException e) {
        request.fail(e);
        return;
      }
      request.succeed(status);
    } finally {
      Gate.leave(caller);
    }
  }
}
