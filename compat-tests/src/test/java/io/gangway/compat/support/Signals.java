package io.gangway.compat.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Lets ranks order events through files, so that waiting for one gives MPI no progress. */
public final class Signals {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(2);

  private final Path folder;

  /** Uses a folder that all ranks share. */
  public Signals(Path folder) {
    this.folder = folder;
  }

  /** Raises a signal, which then stays raised. */
  public void raise(String name) {
    try {
      Files.write(file(name), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells whether any rank has raised the signal. */
  public boolean isRaised(String name) {
    return Files.exists(file(name));
  }

  /** Waits for a signal, and fails the test if it does not come. */
  public void await(String name) {
    if (!await(name, PATIENCE)) {
      throw new AssertionError(
          "The signal \"" + name + "\" was not raised within " + PATIENCE.toSeconds() + " s");
    }
  }

  /** Waits for a signal, and tells whether it came within the limit. */
  public boolean await(String name, Duration limit) {
    long start = System.nanoTime();
    while (!isRaised(name) && System.nanoTime() - start < limit.toNanos()) {
      LockSupport.parkNanos(POLL.toNanos());
    }
    return isRaised(name);
  }

  private Path file(String name) {
    return folder.resolve(name + ".signal");
  }
}
