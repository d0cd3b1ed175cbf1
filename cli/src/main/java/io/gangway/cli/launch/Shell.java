package io.gangway.cli.launch;

import java.util.List;

/** Writes words so that a POSIX shell reads them back as they are. */
public final class Shell {
  private Shell() {}

  /** Returns one word, in quotes if it needs them. */
  public static String quote(String word) {
    return word.matches("[\\w.,:/+=-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Returns a command as one line. */
  public static String line(List<String> words) {
    return String.join(" ", words.stream().map(Shell::quote).toList());
  }
}
