package io.gangway.bridge.load;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The shims that this jar holds, one for each ABI whose header the build found. */
public final class Shims {
  private Shims() {}

  /** Returns the ABIs for which the jar holds a shim for this processor. */
  public static List<Abi> available() {
    List<Abi> present = new ArrayList<>();
    for (Abi abi : Abi.values()) {
      if (Shims.class.getResource(resource(abi)) != null) {
        present.add(abi);
      }
    }
    return List.copyOf(present);
  }

  /** Returns the system that shims must be built for to run here, such as linux-amd64. */
  public static String platform() {
    return "linux-" + System.getProperty("os.arch");
  }

  private static String resource(Abi abi) {
    return "/io/gangway/bridge/shims/" + platform() + "/" + abi.shimFile();
  }

  /** Loads the shim for a library whose symbols are global already. */
  static void load(LoadedLibrary library) {
    InputStream shim = Shims.class.getResourceAsStream(resource(library.abi()));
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
