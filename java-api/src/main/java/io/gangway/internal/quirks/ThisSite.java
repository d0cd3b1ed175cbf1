package io.gangway.internal.quirks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.bridge.load.OpenMpiComponents;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the site from the environment and from files. MPI_T knows the parameters too, but starting
 * it loads every component, even those that the site has turned off.
 */
final class ThisSite implements Site {
  private static final File CLASSES = new File("/sys/class");

  /** For each launcher, the variables that count the job's ranks and those on this host. */
  private static final List<String> SIZES =
      List.of(
          "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE",
          "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
          "PMI_SIZE", "MPI_LOCALNRANKS");

  private final Rdma rdma = rdmaUnder(CLASSES);
  private final Map<String, String> overrides = new HashMap<>();
  private final Map<String, String> defaults = new HashMap<>();

  ThisSite(Vendor library) {
    String etc = settingsFolder(library.path().toString());
    read(new File(etc, "openmpi-mca-params-override.conf"), overrides);
    // Open MPI has these two names for the list. Its first file counts most.
    String listed = fromEnvironment("mca_base_param_files");
    listed = listed != null ? listed : fromEnvironment("mca_param_files");
    if (listed == null) {
      read(new File(etc, "openmpi-mca-params.conf"), defaults);
      read(new File(NativeEnvironment.get("HOME"), ".openmpi/mca-params.conf"), defaults);
    } else {
      String[] files = listed.replace(':', ',').split(",", -1);
      for (int i = files.length - 1; i >= 0; i--) {
        read(new File(files[i]), defaults);
      }
    }
  }

  @Override
  public @Nullable String parameter(String name) {
    String value = overrides.containsKey(name) ? overrides.get(name) : fromEnvironment(name);
    return value != null ? value : defaults.get(name);
  }

  @Override
  public boolean has(String component) {
    return OpenMpiComponents.has(component);
  }

  @Override
  public Rdma rdma() {
    return rdma;
  }

  @Override
  public boolean holdsWholeJob() {
    return isJobOnOneHost();
  }

  /** Whether messages may go through an RDMA card, on any library. */
  static boolean mayUseRdma() {
    return rdmaUnder(CLASSES) != Rdma.NONE && !isJobOnOneHost();
  }

  private static boolean isJobOnOneHost() {
    for (int i = 0; i < SIZES.size(); i += 2) {
      String size = NativeEnvironment.get(SIZES.get(i));
      String here = NativeEnvironment.get(SIZES.get(i + 1));
      if (size != null && here != null) {
        return size.equals(here);
      }
    }
    return "1".equals(NativeEnvironment.get("SLURM_STEP_NUM_NODES"));
  }

  /** Linux lists every RDMA card under "infiniband", except Slingshot's. */
  static Rdma rdmaUnder(File classes) {
    Rdma found = children(new File(classes, "cxi")).length > 0 ? Rdma.OTHER : Rdma.NONE;
    for (File card : children(new File(classes, "infiniband"))) {
      for (File port : children(new File(card, "ports"))) {
        if (text(new File(port, "state")).contains("ACTIVE")) {
          if (text(new File(port, "link_layer")).contains("Ethernet")) {
            return Rdma.ETHERNET;
          }
          found = Rdma.OTHER;
        }
      }
    }
    return found;
  }

  /** Adds a file's lines of the form {@code name = value}. */
  static void read(File file, Map<String, String> values) {
    for (String line : text(file).split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0 && !line.stripLeading().startsWith("#")) {
        String value = line.substring(equals + 1).replace("\"", "");
        values.put(line.substring(0, equals).strip(), value.strip());
      }
    }
  }

  private static String settingsFolder(String library) {
    if (library.startsWith("/usr/lib64/openmpi/")) {
      // Fedora and its kin.
      return "/etc/openmpi-" + System.getProperty("os.arch").replace("amd64", "x86_64");
    }
    File own = new File(library, "../../etc").toPath().normalize().toFile();
    return library.startsWith("/usr/lib/") && !own.exists() ? "/etc/openmpi" : own.getPath();
  }

  private static @Nullable String fromEnvironment(String name) {
    return NativeEnvironment.get(VariableQuirks.OPEN_MPI_PREFIX.concat(name));
  }

  private static File[] children(File folder) {
    File[] children = folder.listFiles();
    return children == null ? new File[0] : children;
  }

  /** A file that cannot be read says nothing, to Open MPI as well. */
  private static String text(File file) {
    if (!file.canRead()) {
      return "";
    }
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
