package io.gangway.bridge.load;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * A native library from a jar, as a file that exists only while it is being loaded.
 *
 * <p>Each process has its own copy, so ranks cannot race, and a killed job has nothing to clean up.
 */
final class UnpackedLibrary implements AutoCloseable {
  private final String name;
  private final Path file;

  private UnpackedLibrary(String name, Path file) {
    this.name = name;
    this.file = file;
  }

  /** Writes a library to the JVM's temporary folder. */
  static UnpackedLibrary of(InputStream resource) {
    return of(resource, Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath());
  }

  static UnpackedLibrary of(InputStream resource, Path folder) {
    try (resource) {
      byte[] content = resource.readAllBytes();
      UnpackedLibrary library = create(folder);
      try (OutputStream out = new FileOutputStream(library.file.toFile())) {
        out.write(content);
      } catch (IOException e) {
        library.close();
        throw e;
      }
      // The kernel denies this access on a noexec mount, whatever the file's mode.
      if (!Files.isExecutable(library.file)) {
        library.close();
        throw new LoadException(unusable(folder, "is mounted noexec"));
      }
      return library;
    } catch (IOException e) {
      String problem = Files.isDirectory(folder) ? "is not writable (" + e + ")" : "does not exist";
      throw new LoadException(unusable(folder, problem), e);
    }
  }

  /** Files.createTempFile would do, but it starts SecureRandom, which is slow in a cold JVM. */
  private static UnpackedLibrary create(Path folder) throws IOException {
    while (true) {
      String name = "gangway-" + Long.toHexString(System.nanoTime());
      Path file = folder.resolve(System.mapLibraryName(name));
      // A launcher that ends the job sends SIGTERM to ranks that may still be starting.
      file.toFile().deleteOnExit();
      try {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new UnpackedLibrary(name, file);
      } catch (FileAlreadyExistsException e) {
        // Another rank read the same time. The next reading differs.
      }
    }
  }

  private static String unusable(Path folder, String problem) {
    return "Gangway cannot load its native code: the temporary folder "
        + folder
        + " "
        + problem
        + ". Name a writable folder that allows execution with: java -Djava.io.tmpdir=FOLDER"
        + " (for the gangway command, put that option in the variable JAVA_TOOL_OPTIONS)";
  }

  /** Returns the name in the form that {@link System#mapLibraryName} takes. */
  String name() {
    return name;
  }

  Path file() {
    return file;
  }

  /** Deletes the file. A library that was loaded from it stays mapped. */
  @Override
  public void close() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new LoadException("Cannot delete " + file + ": " + e, e);
    }
  }
}
