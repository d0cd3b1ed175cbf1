package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gangway.cli.Distribution;
import io.gangway.cli.launch.ProcessTree;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The class-data archives that let this command and its ranks start faster.
 *
 * <p>bin/gangway names a folder for this JDK and distribution, and a stem in it that changes with
 * either. A JVM that finds no archive lists the classes that it loads, and the first run that ends
 * well turns the lists into archives. Those are renamed into place whole, so runs may overlap. An
 * empty one says that this JVM cannot make any.
 */
final class ClassArchives {
  private static final double LIMIT_SECONDS = 60;

  private final @Nullable String stem;
  private final boolean forRanks;
  private final String own = "." + ProcessHandle.current().pid() + "." + System.nanoTime();

  ClassArchives(@Nullable String stem, boolean forRanks) {
    this.stem = stem;
    this.forRanks = forRanks && stem != null;
  }

  /** Returns the archives that bin/gangway has named, which are none if it has found no cache. */
  static ClassArchives of(boolean forRanks) {
    return new ClassArchives(System.getProperty("gangway.archives"), forRanks);
  }

  /** Has this JVM's own list removed when it exits, however the run ends. */
  static void discardListOnExit() {
    String list = System.getProperty("gangway.archives.list");
    if (list != null) {
      Path.of(list).toFile().deleteOnExit();
    }
  }

  /** A version manager's java may stand for another JDK tomorrow, which the stem would not show. */
  private Path ranksArchive() {
    return Path.of(
        stem + "-ranks-" + Cache.fingerprint(JvmOptions.JAVA + Runtime.version()) + ".jsa");
  }

  /** Returns the options with which a rank uses its archive, if there is one. */
  List<String> existing() {
    return forRanks && ranksArchive().toFile().length() > 0
        ? List.of("-XX:SharedArchiveFile=" + ranksArchive())
        : List.of();
  }

  /** Likewise, or else those with which each rank lists its classes. */
  List<String> existingOrRecording() {
    if (!forRanks
        || Files.exists(ranksArchive())
        || !Files.isWritable(ranksArchive().resolveSibling(""))) {
      return existing();
    }
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> files(stem + own + "-").forEach(file -> file.toFile().delete())));
    return List.of("-XX:DumpLoadedClassList=" + stem + own + "-%p.list");
  }

  /** Makes the archives for which this run has lists. Without them, later runs are only slower. */
  void makeMissing() throws InterruptedException {
    if (stem == null) {
      return;
    }
    try {
      for (Path list : files(stem + own + "-")) {
        // A program that never started MPI shows too little.
        if (!Files.exists(ranksArchive())
            && Files.readString(list, ISO_8859_1).contains("io/gangway/bridge/")) {
          make(list, String.join(":", Distribution.jobJars()), ranksArchive());
        }
      }
      String list = System.getProperty("gangway.archives.list");
      Path archive = Path.of(stem + "-command.jsa");
      if (list != null && !Files.exists(archive)) {
        make(Path.of(list), System.getProperty("java.class.path"), archive);
        for (Path file : files(archive.resolveSibling("") + "/")) {
          if (!file.toString().startsWith(stem + "-") && !file.toString().startsWith(stem + ".")) {
            Files.deleteIfExists(file); // It is for jars or a JDK that have been replaced.
          }
        }
      }
    } catch (IOException expected) {
      // The cache is full, or has been deleted.
    }
  }

  private void make(Path list, String classPath, Path archive)
      throws IOException, InterruptedException {
    Path classes = Path.of(stem + own + ".classes");
    Path made = Path.of(stem + own + ".new");
    classes.toFile().deleteOnExit();
    made.toFile().deleteOnExit();
    // The last line may be unfinished. A source marks a class of the program's own loaders.
    List<String> lines =
        new ArrayList<>(List.of(Files.readString(list, ISO_8859_1).split("\n", -1)));
    lines.remove(lines.size() - 1);
    lines.removeIf(line -> line.contains(" source: "));
    Files.write(classes, lines, ISO_8859_1);
    ProcessBuilder dump =
        new ProcessBuilder(
                JvmOptions.JAVA,
                "-Xshare:dump",
                "-XX:+UseG1GC", // JDK 17 archives the module graph with no other collector.
                "-Xmx256m",
                JvmOptions.NATIVE_ACCESS,
                "-XX:SharedClassListFile=" + classes,
                "-XX:SharedArchiveFile=" + made,
                "-XX:ErrorFile=/dev/null",
                "-cp",
                classPath)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD);
    dump.environment().keySet().removeAll(JvmOptions.VARIABLES);
    try (ProcessTree jvm = new ProcessTree(dump)) {
      if (jvm.await(LIMIT_SECONDS) != null || !Files.exists(made)) {
        Files.deleteIfExists(made);
        Files.createFile(made);
      }
    }
    if (!ProcessTree.isExiting()) {
      // A JVM does not check an archive's content, and would crash on one that a power cut tore.
      try (FileChannel file = FileChannel.open(made, StandardOpenOption.READ)) {
        file.force(true);
      }
      Files.move(made, archive, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Returns the files of the archives' folder whose paths start so. */
  private List<Path> files(String start) {
    try (Stream<Path> files = Files.list(ranksArchive().resolveSibling(""))) {
      return files.filter(file -> file.toString().startsWith(start)).toList();
    } catch (IOException deleted) {
      return List.of();
    }
  }
}
