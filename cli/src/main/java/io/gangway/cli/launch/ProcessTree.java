package io.gangway.cli.launch;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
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
public final class ProcessTree implements AutoCloseable {
  private static final long FIRST_LOOK_MILLIS = 50;
  private static final long LONGEST_WAIT_MILLIS = 1000;

  /** Only the launcher can end ranks on other hosts, so it gets time to do so. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** Listing processes reads all of the machine's, which a long job should not feel. */
  private static final long RAREST_LOOK_MILLIS = 60_000;

  /**
   * Ends the launcher if this JVM is killed, which closes the pipe without a line. And since it
   * dies of any signal to the process group, such as Ctrl-C's, it shows if the launcher has had
   * one.
   */
  private static final String WITNESS = "read -r _ || kill \"$0\"";

  private static volatile boolean exiting;

  private final Process launcher;
  private final Process witness;
  private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();
  private final Thread onInterrupt = new Thread(this::interrupted);
  private long waitedMillis;
  private long nextLookMillis;

  /** Starts the launcher. */
  public ProcessTree(ProcessBuilder builder) throws IOException {
    launcher = builder.start();
    try {
      witness =
          new ProcessBuilder("/bin/sh", "-c", WITNESS, String.valueOf(launcher.pid()))
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      launcher.destroy();
      throw e;
    }
    try {
      Runtime.getRuntime().addShutdownHook(onInterrupt);
    } catch (IllegalStateException late) {
      end();
      throw late;
    }
  }

  /** Tells whether a signal has ended a launcher, and is ending this JVM. */
  public static boolean isExiting() {
    return exiting;
  }

  /** Waits for the launcher to exit, for a second at most, and tells whether it has. */
  public boolean endsSoon() throws InterruptedException {
    long pause = Math.max(FIRST_LOOK_MILLIS, Math.min(waitedMillis, LONGEST_WAIT_MILLIS));
    if (launcher.waitFor(pause, TimeUnit.MILLISECONDS)) {
      return true;
    }
    waitedMillis += pause;
    // Once a launcher has crashed, nothing tells whose children its ranks were.
    if (waitedMillis >= nextLookMillis) {
      launcher.descendants().forEach(seen::add);
      nextLookMillis = waitedMillis + Math.min(waitedMillis / 2, RAREST_LOOK_MILLIS);
    }
    return false;
  }

  /** Returns the status of a launcher that has exited. */
  public int status() {
    return launcher.exitValue();
  }

  /** Waits for the launcher to exit. Returns what went wrong, or null for an exit with 0. */
  public @Nullable String await(double limitSeconds) throws InterruptedException {
    long start = System.nanoTime();
    while (!endsSoon()) {
      if ((System.nanoTime() - start) / 1e9 > limitSeconds) {
        return String.format(Locale.ROOT, "timed out after %.1f s", limitSeconds);
      }
    }
    return launcher.exitValue() == 0 ? null : "exited with status " + launcher.exitValue();
  }

  /** A second signal would make Open MPI's launcher exit at once, and leave the ranks' files. */
  private void interrupted() {
    markExiting();
    launcher.descendants().forEach(seen::add);
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(FIRST_LOOK_MILLIS));
    if (!witness.isAlive()) {
      awaitEnd(launcher::isAlive);
    }
    end();
  }

  private static void markExiting() {
    exiting = true;
  }

  private void end() {
    if (launcher.isAlive()) {
      launcher.descendants().forEach(seen::add);
      seen.add(launcher.toHandle());
      launcher.destroy();
      awaitEnd(launcher::isAlive);
    }
    // By its handle, since Process.destroy closes the pipe, at which the witness would act.
    seen.add(witness.toHandle());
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
    } catch (IllegalStateException late) {
      markExiting();
    }
  }
}
