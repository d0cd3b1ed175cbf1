package io.gangway.junit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** File operations without checked exceptions. */
final class Folders {
  private Folders() {}

  /** Creates a temporary folder that only this user can enter. */
  static Path create() {
    return unchecked(() -> Files.createTempDirectory("gangway-job"));
  }

  /** Returns the folder that holds an executable, after following links. */
  static Path holding(Path executable) {
    return unchecked(() -> executable.toRealPath().resolve("..").normalize());
  }

  /** Returns a file's text, which is empty while the file does not exist. */
  static String read(Path file) {
    return Files.exists(file)
        ? unchecked(() -> new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
        : "";
  }

  /** Deletes what can be deleted, without following links; the rest goes with the job's folder. */
  static void delete(Path path) {
    File[] entries = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
    if (entries != null) {
      Arrays.stream(entries).forEach(entry -> delete(entry.toPath()));
    }
    path.toFile().delete();
  }

  static <T> T unchecked(Io<T> operation) {
    try {
      return operation.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An operation on files or sockets. */
  interface Io<T> {
    T run() throws IOException;
  }
}
