package io.gangway.internal.core;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Opens the gate with no library behind it. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithOpenGate {
  @BeforeEach
  void openGate() {
    Gate.open(false, null, Long.MAX_VALUE);
  }

  @AfterEach
  void closeGate() {
    Gate.close("the test has ended");
  }

  static <T> Future<T> onAnotherThread(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static <T> T underGate(Supplier<T> work) {
    Caller caller = Gate.enter("test");
    try {
      return work.get();
    } finally {
      Gate.leave(caller);
    }
  }
}
