package io.gangway.junit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A shell that ends a job and removes its folder, when asked to or when this JVM dies. A shutdown
 * hook could not do that, since none runs when the JVM is killed.
 */
final class Guard {
  private static final String SCRIPT = Folders.unchecked(Guard::script);

  private final Process shell;
  private boolean released;

  Guard(long launcher, Path folder) throws IOException {
    String pid = String.valueOf(launcher);
    shell =
        new ProcessBuilder("/bin/sh", "-c", SCRIPT, "gangway-guard", pid, folder.toString())
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
  }

  /** Has the guard do its work, and waits for it. */
  void endJob() {
    release();
    shell.onExit().join();
  }

  /** Tells the guard to leave the launcher's process id alone from now on. */
  synchronized void launcherEnded() {
    if (!released) {
      try {
        shell.getOutputStream().write('\n');
        shell.getOutputStream().flush();
      } catch (IOException e) {
        throw new UncheckedIOException("The job's guard has gone", e);
      }
    }
  }

  private synchronized void release() {
    released = true;
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException("The job's guard has gone", e);
    }
  }

  private static String script() throws IOException {
    try (InputStream text = Objects.requireNonNull(Guard.class.getResourceAsStream("guard.sh"))) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
