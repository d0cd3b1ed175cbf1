package io.gangway.cli.run;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a source file once for all ranks, and again only when something has changed.
 *
 * <p>A folder of classes is named after its content and never changes, so an edit and a second run
 * do not disturb a job that is running.
 */
record SourceCompiler(Cache cache, boolean isLocal, PrintWriter err) {
  /** A folder of classes, and the file's top-level ones. */
  record Compiled(Path folder, List<String> classes) {}

  Compiled compile(Path source, List<String> classPath, List<String> options) throws IOException {
    Path programs = cache.programs(isLocal);
    String setUp = Cache.fingerprint(List.of(source.toAbsolutePath(), classPath, options));
    Path note = programs.resolve(setUp + ".last");
    String libraries = stamps(classPath, options);
    Compiled last = libraries == null ? null : reuse(note, libraries);
    if (last != null) {
      return last;
    }
    if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
      throw new IllegalStateException(
          "The Java in %s has no compiler for %s. Set JAVA_HOME to a JDK, or run a class or a jar."
              .formatted(System.getProperty("java.home"), source));
    }
    Path scratch = Files.createTempDirectory(programs, "compiling-");
    try {
      Path classes = Files.createDirectory(scratch.resolve("classes"));
      Javac.Result result = Javac.compile(source, classPath, options, classes, err);
      Path folder = programs.resolve(contentOf(classes));
      try {
        Files.move(classes, folder, StandardCopyOption.ATOMIC_MOVE);
      } catch (FileSystemException e) {
        if (!Files.isDirectory(folder)) { // Otherwise another run has made the same classes.
          throw e;
        }
      }
      List<String> fields = new ArrayList<>();
      fields.add(Cache.fingerprint(libraries + new TreeMap<>(result.sources())));
      fields.add(String.valueOf(folder.getFileName()));
      fields.add(String.join(" ", result.classes()));
      fields.addAll(result.sources().keySet());
      Path written = Files.writeString(scratch.resolve("note"), String.join("\0", fields));
      Files.move(written, note, StandardCopyOption.ATOMIC_MOVE);
      return new Compiled(folder, result.classes());
    } finally {
      Cache.delete(scratch);
    }
  }

  /** Returns the last compilation's classes, if they are whole and all that it read is the same. */
  private static @Nullable Compiled reuse(Path note, String libraries) {
    try {
      List<String> fields = List.of(Files.readString(note).split("\0", -1));
      if (fields.size() < 4 || fields.get(2).isEmpty()) {
        return null;
      }
      Map<String, String> sources = new TreeMap<>();
      for (String file : fields.subList(3, fields.size())) {
        sources.put(file, SourceText.read(Path.of(file)));
      }
      Path folder = note.resolveSibling(fields.get(1));
      return Cache.fingerprint(libraries + sources).equals(fields.get(0))
              && Files.isDirectory(folder)
          ? new Compiled(folder, List.of(fields.get(2).split(" ", -1)))
          : null;
    } catch (IOException gone) {
      return null;
    }
  }

  /** Returns the versions of the JDK and the jars, or null if a folder could hide a change. */
  private static @Nullable String stamps(List<String> classPath, List<String> options) {
    StringBuilder stamps = new StringBuilder(JvmOptions.JAVA + Runtime.version());
    for (String entry : classPath) {
      File file = new File(entry);
      if (file.isDirectory()) {
        return null;
      }
      stamps.append(' ').append(file.length()).append('@').append(file.lastModified());
    }
    return options.stream().anyMatch(option -> option.matches("-p|--module-path.*"))
        ? null
        : stamps.toString();
  }

  private static String contentOf(Path classes) throws IOException {
    StringBuilder content = new StringBuilder();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        content.append(HexFormat.of().formatHex(Files.readAllBytes(file)));
      }
    }
    return Cache.fingerprint(content);
  }
}
