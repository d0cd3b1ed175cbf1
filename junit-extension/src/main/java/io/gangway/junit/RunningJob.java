package io.gangway.junit;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job that has been started. Its processes end when it is closed, when its time limit passes, and
 * when this JVM ends in any way.
 */
public final class RunningJob implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  /** Listing a job's processes reads every process of the machine, which takes a while. */
  private static final long LISTING_MILLIS = 400;

  private final Path folder;
  private final Duration timeLimit;
  private final Process process;
  private final Guard guard;
  private final CompletableFuture<Boolean> overdue = new CompletableFuture<>();

  /** Ranks whose launcher has died can no longer be found through it. */
  private final Set<ProcessHandle> seen = ConcurrentHashMap.newKeySet();

  private @Nullable JobResult closed;

  RunningJob(ProcessBuilder builder, Path folder, Duration timeLimit) {
    this.folder = folder;
    this.timeLimit = timeLimit;
    builder.redirectOutput(folder.resolve("stdout").toFile());
    builder.redirectError(folder.resolve("stderr").toFile());
    try {
      process = builder.start();
      guard = new Guard(process.pid(), folder);
    } catch (IOException e) {
      Folders.delete(folder);
      throw new UncheckedIOException(e);
    }
    whenEnded(guard::launcherEnded);
    watchTheClock();
  }

  /** Returns the launcher's process. */
  public ProcessHandle launcher() {
    return process.toHandle();
  }

  /** Returns the launcher and the processes now below it: its daemons and the ranks. */
  public List<ProcessHandle> processes() {
    if (!process.isAlive()) {
      return List.of();
    }
    List<ProcessHandle> all = Stream.concat(Stream.of(launcher()), process.descendants()).toList();
    seen.addAll(all);
    return all;
  }

  /** Tells whether the launcher is still running. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the standard output so far, followed by the standard error so far. */
  public String output() {
    return snapshot().output();
  }

  /**
   * Waits until the job's output contains the text.
   *
   * @throws AssertionError if the job ends or exceeds its time limit first
   */
  public void awaitOutput(String text) {
    while (!output().contains(text)) {
      if (endsWithin(POLL_MILLIS)) {
        JobResult result = await();
        if (!result.output().contains(text)) {
          throw new AssertionError(
              "The job ended with exit code %d and never printed \"%s\":%n%s"
                  .formatted(result.exitCode(), text, result.output()));
        }
      }
    }
  }

  /**
   * Waits for the launcher to end.
   *
   * @throws AssertionError if the job exceeds its time limit
   */
  public JobResult await() {
    while (!endsWithin(LISTING_MILLIS)) {
      processes();
    }
    if (overdue.getNow(false)) {
      throw new AssertionError(
          "The job was killed at its time limit of %s s:%n%s"
              .formatted(timeLimit.toMillis() / 1000.0, output()));
    }
    return snapshot();
  }

  /** Sends the launcher a signal, given by a name such as {@code TERM}. */
  public void signal(String name) {
    signal(process.pid(), name);
  }

  /** Sends one of the job's {@link #processes()} a signal, given by a name such as {@code TERM}. */
  public void signal(long pid, String name) {
    if (processes().stream().noneMatch(member -> member.pid() == pid)) {
      throw new IllegalArgumentException("Process " + pid + " is not a running part of this job");
    }
    ProcessBuilder kill =
        new ProcessBuilder("/bin/sh", "-c", "kill -s \"$0\" \"$1\"", name, String.valueOf(pid));
    if (Folders.unchecked(kill::start).onExit().join().exitValue() != 0) {
      throw new IllegalArgumentException("Could not send signal " + name + " to process " + pid);
    }
  }

  /** Kills whatever is left of the job. Its output stays available. */
  @Override
  public synchronized void close() {
    if (closed != null) {
      return;
    }
    noteSharedMemory();
    JobResult last = snapshot();
    guard.endJob();
    seen.forEach(ProcessHandle::destroyForcibly);
    closed = new JobResult(process.onExit().join().exitValue(), last.stdout(), last.stderr());
  }

  /** Has the guard remove the shared memory that the job is using now, however the job ends. */
  void noteSharedMemory() {
    List<String> segments =
        processes().stream().flatMap(member -> SharedMemory.mappedBy(member).stream()).toList();
    if (!segments.isEmpty()) {
      Folders.unchecked(() -> Files.write(folder.resolve("segments"), segments, CREATE, APPEND));
    }
  }

  /** Has another thread run the action once the launcher has ended. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the action.
  void whenEnded(Runnable action) {
    process.onExit().thenRun(action);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // await() learns the outcome from overdue.
  private void watchTheClock() {
    whenEnded(() -> overdue.complete(false));
    overdue
        .completeOnTimeout(true, timeLimit.toMillis(), TimeUnit.MILLISECONDS)
        .thenAcceptAsync(
            late -> {
              if (late) {
                close();
              }
            });
  }

  private synchronized JobResult snapshot() {
    if (closed != null) {
      return closed;
    }
    return new JobResult(
        process.isAlive() ? -1 : process.exitValue(),
        Folders.read(folder.resolve("stdout")),
        Folders.read(folder.resolve("stderr")));
  }

  private boolean endsWithin(long millis) {
    try {
      return process.waitFor(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the job:\n" + output(), e);
    }
  }
}
