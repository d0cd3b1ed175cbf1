package io.gangway.bridge.load;

import java.io.File;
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
  private final Path own;
  private final Path file;

  private UnpackedLibrary(Path own) {
    this.own = own;
    this.file = own.resolve("lib" + own.getFileName() + ".so");
  }

  /** Writes a library to the JVM's temporary folder. */
  static UnpackedLibrary of(InputStream resource) {
    return of(resource, Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath());
  }

  static UnpackedLibrary of(InputStream resource, Path folder) {
    try (resource) {
      byte[] content = resource.readAllBytes();
      UnpackedLibrary library = create(folder);
      File file = library.file.toFile();
      try (OutputStream out = new FileOutputStream(file)) {
        out.write(content);
      } catch (IOException e) {
        library.close();
        throw e;
      }
      // The kernel denies this access on a noexec mount, whatever the file's mode.
      file.setExecutable(true);
      if (!file.canExecute()) {
        library.close();
        throw new LoadException(unusable(folder, "is mounted noexec"));
      }
      return library;
    } catch (IOException e) {
      String problem = Files.isDirectory(folder) ? "is not writable (" + e + ")" : "does not exist";
      throw new LoadException(unusable(folder, problem), e);
    }
  }

  /**
   * Makes a folder that only this user can enter. In a cold JVM that is faster than a private file,
   * which starts the file channels, and than Files.createTempDirectory, which starts SecureRandom.
   */
  private static UnpackedLibrary create(Path folder) throws IOException {
    while (true) {
      UnpackedLibrary library =
          new UnpackedLibrary(folder.resolve("gangway-" + Long.toHexString(System.nanoTime())));
      // A launcher that ends the job sends SIGTERM to ranks that may still be starting.
      library.own.toFile().deleteOnExit();
      library.file.toFile().deleteOnExit();
      try {
        Files.createDirectory(
            library.own,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return library;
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

  Path file() {
    return file;
  }

  /** Deletes the file and its folder. A library that was loaded from it stays mapped. */
  @Override
  public void close() {
    try {
      Files.deleteIfExists(file);
      Files.deleteIfExists(own);
    } catch (IOException e) {
      throw new LoadException("Cannot delete " + file + ": " + e, e);
    }
  }
}
