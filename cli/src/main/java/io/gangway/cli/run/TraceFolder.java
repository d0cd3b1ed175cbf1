package io.gangway.cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder of --trace, which may hold earlier runs that must not pass for this one. */
final class TraceFolder {
  private final Path folder;
  private final Set<Path> earlier;

  /** Makes the folder, or refuses before the job has cost any time. */
  TraceFolder(Path folder) throws IOException {
    this.folder = folder;
    if (!Files.exists(folder)) {
      Files.createDirectories(folder);
    }
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new IOException(
          "--trace needs a folder that you may write, which " + folder + " is not");
    }
    earlier = traces();
  }

  boolean hasNewTrace() throws IOException {
    return Files.isDirectory(folder) && !earlier.containsAll(traces());
  }

  private Set<Path> traces() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".gwtrace")).collect(Collectors.toSet());
    }
  }
}
