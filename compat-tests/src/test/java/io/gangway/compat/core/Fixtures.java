package io.gangway.compat.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of the core share. */
final class Fixtures {
  static final int TAG = 7;

  private Fixtures() {}

  static void refused(ErrorClass errorClass, String text, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MpiException.class, e -> assertThat(e.errorClass()).as("%s", e).isEqualTo(errorClass))
        .hasMessageContaining(text);
  }

  static int next(Communicator world) {
    return (world.rank() + 1) % world.size();
  }

  static int previous(Communicator world) {
    return (world.rank() + world.size() - 1) % world.size();
  }

  static byte[] pattern(int length, int seed) {
    byte[] bytes = new byte[length];
    new SplittableRandom(seed).nextBytes(bytes);
    return bytes;
  }

  static ByteBuffer directPattern(int length, int seed) {
    return Buffers.bytes(length).put(0, pattern(length, seed));
  }

  static void assertPattern(ByteBuffer actual, int seed) {
    assertThat(actual.mismatch(ByteBuffer.wrap(pattern(actual.capacity(), seed)))).isEqualTo(-1);
  }

  /** Runs the task on a thread of its own. */
  static <T> Started<T> inThread(Callable<T> task) {
    FutureTask<T> result = new FutureTask<>(task);
    Thread thread = new Thread(result);
    thread.setDaemon(true);
    thread.start();
    return new Started<>(thread, result);
  }

  /** Waits, without calling MPI, until the condition holds. The test's time limit bounds it. */
  static void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  record Started<T>(Thread thread, Future<T> result) {
    T get() throws Exception {
      return result.get();
    }

    /** Returns once the thread is inside the named method of Gangway. */
    Started<T> blockedIn(String method) {
      until(() -> Arrays.toString(thread.getStackTrace()).contains(method));
      return this;
    }
  }
}
