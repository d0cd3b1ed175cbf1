package io.gangway.bridge.load;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the loaded Open MPI was built with. A component is named as in {@code pml_ucx}. */
public final class OpenMpiComponents {
  // From UCX's ucp.h and thread_mode.h.
  private static final long MAX_THREAD_LEVEL_FIELD = 1;
  private static final int THREAD_MODE_MULTI = 2;

  private OpenMpiComponents() {}

  /** Version 5 links most components into its libraries, and version 4 keeps each in a file. */
  public static boolean has(String component) {
    return isLinked(component) || fileOf(component) != null;
  }

  /** Whether the UCX that Open MPI loads says that it was built for several threads. */
  public static boolean ucxTakesThreads() {
    Libc libc = Libc.get();
    Path file = fileOf("pml_ucx");
    long query;
    try {
      long scope = file == null ? Libc.GLOBAL_SYMBOLS : libc.dlopen(file.toString(), false);
      query = libc.dlsym(scope, "ucp_lib_query");
    } catch (LoadException e) {
      return false; // Open MPI will fail to open it too, and go on without UCX.
    }
    ByteBuffer attributes = ByteBuffer.allocate(2 * Long.BYTES).order(ByteOrder.nativeOrder());
    attributes.putLong(MAX_THREAD_LEVEL_FIELD);
    return query != 0
        && libc.call(query, attributes.array(), new byte[1]) == 0
        && attributes.getInt() == THREAD_MODE_MULTI;
  }

  private static boolean isLinked(String component) {
    return Libc.get().dlsym(Libc.GLOBAL_SYMBOLS, "mca_" + component + "_component") != 0;
  }

  private static @Nullable Path fileOf(String component) {
    Path library = Loader.load(null).path();
    List<Path> folders = new ArrayList<>();
    String given = NativeEnvironment.get("OMPI_MCA_mca_base_component_path");
    for (String folder : given == null ? new String[0] : given.split(":", -1)) {
      folders.add(Path.of(folder));
    }
    folders.add(library.resolveSibling("openmpi"));
    folders.add(library.resolveSibling("openmpi/lib/openmpi3")); // Debian's.
    for (Path folder : folders) {
      Path file = folder.resolve("mca_" + component + ".so");
      if (Files.exists(file)) {
        return file;
      }
    }
    return null;
  }
}
