package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.MpiInterruptedException;
import java.util.function.Supplier;

/**
 * Waits that an interrupt does not end, since no method of this package can report one. The
 * interrupt stays set.
 */
final class Waits {
  private Waits() {}

  static io.gangway.Status receive(Communicator comm, Data data, int source, int tag) {
    try {
      return comm.receive(data, source, tag);
    } catch (MpiInterruptedException withdrawn) {
      return uninterrupted(() -> comm.receive(data, source, tag));
    }
  }

  static void runUninterrupted(Runnable wait) {
    uninterrupted(
        () -> {
          wait.run();
          return wait;
        });
  }

  static <R> R uninterrupted(Supplier<R> wait) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return wait.get();
        } catch (MpiInterruptedException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
