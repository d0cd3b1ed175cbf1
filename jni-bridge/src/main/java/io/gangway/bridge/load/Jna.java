package io.gangway.bridge.load;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/**
 * Starts JNA in a way that suits a cluster.
 *
 * <p>Left alone, JNA unpacks itself under the home folder, which is shared by all nodes and may be
 * read-only, and runs ldconfig in a subprocess. The system properties that prevent this are set
 * only while it starts, and never over the user's own.
 */
final class Jna {
  private final List<String> borrowed = new ArrayList<>();

  private Jna() {}

  /** Starts JNA if need be, and returns the global symbols of this process. */
  static NativeLibrary start() {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new LoadException("Gangway runs on Linux, not on " + System.getProperty("os.name"));
    }
    Jna jna = new Jna();
    try {
      return jna.process();
    } catch (LinkageError e) {
      throw new LoadException(
          "JNA, which Gangway needs to open the MPI library, did not start: "
              + e
              + ". The command 'gangway classpath' prints the jars that a job needs.",
          e);
    } finally {
      for (String property : jna.borrowed) {
        System.clearProperty(property);
      }
    }
  }

  private NativeLibrary process() {
    borrow("jna.platform.library.path", systemFolders());
    boolean arranged =
        Boolean.getBoolean("jna.loaded") || System.getProperty("jna.boot.library.path") != null;
    String resource = "/com/sun/jna/" + Platform.RESOURCE_PREFIX + "/libjnidispatch.so";
    InputStream dispatch = arranged ? null : Platform.class.getResourceAsStream(resource);
    if (dispatch == null) {
      return NativeLibrary.getProcess();
    }
    // Starting the logging system is most of JNA's start-up. Doing it first keeps the time short
    // in which a SIGKILL would leave the file behind.
    Logger.getLogger("com.sun.jna");
    try (UnpackedLibrary library = UnpackedLibrary.of(dispatch)) {
      borrow("jna.boot.library.path", String.valueOf(library.file().getParent()));
      borrow("jna.boot.library.name", library.name());
      borrow("jna.nounpack", "true");
      return NativeLibrary.getProcess();
    }
  }

  /** Where the application's own use of JNA looks once the dynamic linker has found nothing. */
  private static String systemFolders() {
    List<String> folders = new ArrayList<>();
    for (String prefix : List.of("/usr", "/", "/usr/local")) {
      for (Path folder : Folders.ofPrefix(Path.of(prefix))) {
        folders.add(folder.toString());
      }
    }
    return String.join(":", folders);
  }

  private void borrow(String property, String value) {
    if (System.getProperty(property) == null) {
      System.setProperty(property, value);
      borrowed.add(property);
    }
  }
}
