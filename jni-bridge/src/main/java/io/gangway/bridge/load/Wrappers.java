package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** Sees through the scripts that sites put in front of a launcher, without running them. */
final class Wrappers {
  private static final int LONGEST_SCRIPT_BYTES = 64 * 1024;

  private Wrappers() {}

  /** Returns the launcher that a script names, through any further scripts; else the command. */
  static Path unwrap(Path command, @Nullable String searchPath) {
    List<Path> seen = new ArrayList<>();
    Path current = command;
    while (true) {
      seen.add(Folders.real(current));
      Path next = launcherIn(script(current), searchPath, seen);
      if (next == null) {
        return current;
      }
      current = next;
    }
  }

  /** Returns a script's text, or nothing for any other file. */
  private static String script(Path command) {
    try (InputStream in = new FileInputStream(command.toFile())) {
      return in.read() == '#' && in.read() == '!'
          ? new String(in.readNBytes(LONGEST_SCRIPT_BYTES), UTF_8)
          : "";
    } catch (IOException e) {
      return ""; // A script has to be readable to run.
    }
  }

  private static @Nullable Path launcherIn(
      String script, @Nullable String searchPath, List<Path> seen) {
    // The launch is a wrapper's last act; earlier lines may only test for a launcher.
    String[] lines = script.split("\n", -1);
    for (int i = lines.length - 1; i >= 0; i--) {
      String line = lines[i].strip();
      if (line.startsWith("#")) {
        continue;
      }
      for (String word : words(line)) {
        for (Path launcher : launchersNamed(word, line, searchPath)) {
          if (!seen.contains(Folders.real(launcher))) {
            return launcher;
          }
        }
      }
    }
    return null;
  }

  /** Returns a line's quoted strings whole, since paths may hold spaces, and its other words. */
  private static List<String> words(String line) {
    List<String> words = new ArrayList<>();
    String[] parts = line.replace('\'', '"').split("\"", -1);
    for (int i = 0; i < parts.length; i++) {
      StringTokenizer tokens = new StringTokenizer(parts[i], i % 2 == 0 ? " \t=;" : "");
      while (tokens.hasMoreTokens()) {
        words.add(tokens.nextToken());
      }
    }
    return words;
  }

  private static List<Path> launchersNamed(String word, String line, @Nullable String searchPath) {
    String name = word.substring(word.lastIndexOf('/') + 1);
    if (!Vendors.LAUNCHERS.contains(name) && Vendors.familyOfProgram(name) == null) {
      return List.of();
    }
    if (word.equals(name)) {
      // A bare name is a command only where it starts the line. Elsewhere it may be a message.
      boolean runs = line.startsWith(name) || line.startsWith("exec " + name);
      return runs ? Installations.onPath(List.of(name), searchPath) : List.of();
    }
    try {
      Path path = Path.of(word);
      return path.isAbsolute() && Folders.isProgram(path) ? List.of(path) : List.of();
    } catch (InvalidPathException e) {
      return List.of();
    }
  }
}
