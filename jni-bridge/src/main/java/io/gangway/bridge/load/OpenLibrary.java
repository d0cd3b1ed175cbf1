package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A library that is open but not yet global, so that a wrong one cannot shadow the right one. */
final class OpenLibrary {
  /** A preloaded profiler defines the MPI_ names too, but only the library has the PMPI_ ones. */
  private static final String MARKER = "PMPI_Init";

  /** The largest MPI_MAX_LIBRARY_VERSION_STRING of the three ABIs. */
  private static final int VERSION_BYTES = 8192;

  private final Libc libc = Libc.get();
  private final String name;
  private final String reason;
  private final long handle;

  /** Opens a path, or a name for the dynamic linker; fails with the linker's own words. */
  OpenLibrary(String name, String reason) {
    this.name = name;
    this.reason = reason;
    this.handle = libc.dlopen(name, false);
  }

  /** Opens a chosen file; fails with the file, the reason for the choice and the defect. */
  static OpenLibrary at(Path path, String reason) {
    String defect = ElfFile.defect(path);
    if (defect != null) {
      throw unusable(path.toString(), reason, defect);
    }
    try {
      return new OpenLibrary(path.toString(), reason);
    } catch (LoadException e) {
      throw unusable(path.toString(), reason, "the dynamic linker says: " + e.getMessage());
    }
  }

  /** Returns the MPI library that a preload or the application has brought into this process. */
  static @Nullable Path inProcess() {
    long global = Libc.get().dlsym(Libc.GLOBAL_SYMBOLS, MARKER);
    if (global != 0) {
      return Libc.get().fileOf(global);
    }
    // The JVM opens JNI libraries with local scope, so their libmpi shows only in the memory map.
    try (InputStream in = new FileInputStream("/proc/self/maps")) {
      String maps = new String(in.readAllBytes(), ISO_8859_1);
      for (int at = maps.indexOf("/libmpi"); at >= 0; at = maps.indexOf("/libmpi", at + 1)) {
        int end = maps.indexOf('\n', at);
        if (Vendors.familyOfLibrary(maps.substring(at + 1, end)) != null) {
          return Path.of(maps.substring(maps.indexOf('/', maps.lastIndexOf('\n', at)), end));
        }
      }
      return null;
    } catch (IOException e) {
      throw new LoadException("Gangway needs /proc, but cannot read it: " + e.getMessage(), e);
    }
  }

  /** Tells the ABI by the library's symbols, and refuses a library that no shim fits. */
  LoadedLibrary identify() {
    Path path = libc.fileOf(require(MARKER));
    int[] standard = version("PMPI_Get_version");
    if (standard[0] < 3 || (standard[0] == 3 && standard[1] < 1)) {
      throw unusable("it implements MPI " + standard[0] + "." + standard[1] + ", not 3.1 or later");
    }
    return new LoadedLibrary(path, abi(), reason);
  }

  /** The order matters: MPICH 5's native library has the standard ABI's functions too. */
  private Abi abi() {
    if (has("ompi_mpi_comm_world")) {
      if (!Vendors.isSupportedOpenMpi(vendorVersion())) {
        throw unusable("it is " + title() + ", and Gangway supports Open MPI 4 and 5");
      }
      return Abi.OPEN_MPI;
    }
    if (has("MPIR_Dup_fn")) {
      return Abi.MPICH;
    }
    if (has("PMPI_Abi_get_version") && version("PMPI_Abi_get_version")[0] == 1) {
      return Abi.STANDARD;
    }
    throw unusable(
        "it is " + title() + ", whose ABI is not Open MPI's, MPICH's or the standard one");
  }

  /** Returns the text of MPI_Get_library_version, which may be called before MPI_Init. */
  String vendorVersion() {
    byte[] text = new byte[VERSION_BYTES];
    call("PMPI_Get_library_version", text, new byte[Integer.BYTES]);
    return libc.decode(text);
  }

  /** Returns the name and number that start the version text. */
  private String title() {
    return vendorVersion().replace('\n', ',').split(",", -1)[0];
  }

  /** Tells whether the library or one of its dependencies defines a symbol. */
  boolean has(String symbol) {
    return libc.dlsym(handle, symbol) != 0;
  }

  /** Tells whether something that was loaded earlier takes the calls of a published function. */
  boolean isWrapped(String function) {
    return libc.dlsym(Libc.GLOBAL_SYMBOLS, function) != libc.dlsym(handle, function);
  }

  private int[] version(String function) {
    ByteBuffer major = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
    ByteBuffer minor = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
    call(function, major.array(), minor.array());
    return new int[] {major.getInt(0), minor.getInt(0)};
  }

  private void call(String function, byte[] first, byte[] second) {
    int error = libc.call(require(function), first, second);
    if (error != 0) {
      throw unusable(function + " returned error " + error);
    }
  }

  private long require(String symbol) {
    long address = libc.dlsym(handle, symbol);
    if (address == 0) {
      throw unusable("it is not an MPI library: it has no " + symbol);
    }
    return address;
  }

  /** Makes the symbols global, for the shim and for the plug-ins that MPI itself opens. */
  void publish() {
    libc.dlopen(name, true);
  }

  private LoadException unusable(String defect) {
    return unusable(name, reason, defect);
  }

  private static LoadException unusable(String name, String reason, String defect) {
    return new LoadException(
        "Cannot use "
            + name
            + " as the MPI library: "
            + defect
            + ".\nIt was chosen because "
            + reason
            + ". GANGWAY_LIBMPI takes the path of an MPI's libmpi.so, and 'gangway doctor' lists"
            + " those of this machine.");
  }
}
