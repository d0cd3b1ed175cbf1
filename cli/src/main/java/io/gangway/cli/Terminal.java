package io.gangway.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a person is watching. In a log file, a progress bar is only noise. */
public final class Terminal {
  private Terminal() {}

  /** Tells whether standard error is a terminal. System.console() asks of the other two streams. */
  public static boolean showsErrors() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.matches("/dev/(pts/|tty|console).*");
    } catch (IOException notLinux) {
      return false;
    }
  }
}
