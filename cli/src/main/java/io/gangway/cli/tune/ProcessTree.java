package io.gangway.cli.tune;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A launcher and everything below it. None of them outlives {@link #close} or this JVM. */
final class ProcessTree implements AutoCloseable {
  private static final long FIRST_LOOK_MILLIS = 50;
  private static final long SLOWEST_LOOK_MILLIS = 1000;

  /** Only the launcher can end ranks on other hosts, so it gets time to do so. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Process launcher;
  private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();
  private final Thread onInterrupt = new Thread(this::end);

  ProcessTree(ProcessBuilder builder) throws IOException {
    launcher = builder.start();
    try {
      Runtime.getRuntime().addShutdownHook(onInterrupt);
    } catch (IllegalStateException exiting) {
      end();
      throw exiting;
    }
  }

  /** Waits for the launcher to exit. Returns what went wrong, or null for an exit with 0. */
  @Nullable String await(double limitSeconds) throws InterruptedException {
    long start = System.nanoTime();
    long pause = FIRST_LOOK_MILLIS;
    while (!launcher.waitFor(pause, TimeUnit.MILLISECONDS)) {
      // Once a launcher has crashed, nothing tells whose children its ranks were.
      launcher.descendants().forEach(seen::add);
      if ((System.nanoTime() - start) / 1e9 > limitSeconds) {
        return String.format(Locale.ROOT, "timed out after %.1f s", limitSeconds);
      }
      pause = Math.min(2 * pause, SLOWEST_LOOK_MILLIS);
    }
    return launcher.exitValue() == 0 ? null : "exited with status " + launcher.exitValue();
  }

  private void end() {
    if (launcher.isAlive()) {
      launcher.descendants().forEach(seen::add);
      seen.add(launcher.toHandle());
      launcher.destroy();
      awaitEnd(launcher::isAlive);
    }
    List<ProcessHandle> left =
        seen.stream()
            .filter(ProcessHandle::isAlive)
            .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
            .toList();
    left.forEach(ProcessHandle::destroyForcibly);
    // The next run must not share the machine with this one. A zombie is alive but has no command.
    awaitEnd(() -> left.stream().anyMatch(p -> p.isAlive() && p.info().command().isPresent()));
  }

  private static void awaitEnd(BooleanSupplier running) {
    long start = System.nanoTime();
    while (running.getAsBoolean() && System.nanoTime() - start < GRACE.toNanos()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  @Override
  public void close() {
    end();
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException exiting) {
      // The run was ended from outside, which says nothing of its candidate.
      throw new IllegalStateException("Interrupted. The same command resumes the search", exiting);
    }
  }
}
