package io.gangway.bridge.load;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** This jar's native code: the boot library, and a shim for each ABI whose header was found. */
public final class Shims {
  private static final String BOOT_FILE = "libgangway-boot.so";

  private Shims() {}

  /** Returns the ABIs for which the jar holds a shim for this processor. */
  public static List<Abi> available() {
    List<Abi> present = new ArrayList<>();
    for (Abi abi : Abi.values()) {
      if (Shims.class.getResource(resource(abi.shimFile())) != null) {
        present.add(abi);
      }
    }
    return List.copyOf(present);
  }

  /** Returns the system that shims must be built for to run here, such as linux-amd64. */
  public static String platform() {
    return "linux-" + System.getProperty("os.arch");
  }

  private static String resource(String file) {
    return "/io/gangway/bridge/shims/" + platform() + "/" + file;
  }

  /** Loads what {@link Libc} needs. */
  static void loadBootLibrary() {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new LoadException("Gangway runs on Linux, not on " + System.getProperty("os.name"));
    }
    InputStream boot = Shims.class.getResourceAsStream(resource(BOOT_FILE));
    if (boot == null) {
      throw new LoadException(
          "This build of Gangway has no shim for any MPI on "
              + platform()
              + ". Build Gangway on a machine of this kind, or for Arm with Debian's cross compiler."
              + " A shaded jar must keep "
              + resource("")
              + ".");
    }
    try (UnpackedLibrary unpacked = UnpackedLibrary.of(boot)) {
      System.load(unpacked.file().toString());
    } catch (UnsatisfiedLinkError e) {
      throw new LoadException(
          "The native code that Gangway needs to open the MPI library did not load: " + e, e);
    }
  }

  /** Loads the shim for a library whose symbols are global already. */
  static void load(LoadedLibrary library) {
    InputStream shim = Shims.class.getResourceAsStream(resource(library.abi().shimFile()));
    if (shim == null) {
      throw new LoadException(
          "This build of Gangway has no shim for "
              + library.path()
              + " ("
              + library.abi().title()
              + ") on "
              + platform()
              + "; it has shims for "
              + available()
              + ". Install that MPI's headers and build Gangway again, or set GANGWAY_LIBMPI to"
              + " another library.");
    }
    try (UnpackedLibrary unpacked = UnpackedLibrary.of(shim)) {
      System.load(unpacked.file().toString());
    } catch (UnsatisfiedLinkError e) {
      throw new LoadException(
          "Gangway's shim does not fit " + library.path() + ": " + e.getMessage(), e);
    }
  }
}
