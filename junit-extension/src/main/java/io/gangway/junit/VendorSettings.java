package io.gangway.junit;

import io.gangway.bridge.load.Vendors;
import io.gangway.junit.MpiLauncher.Family;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What each MPI library has to be told. Open MPI 4 reads OMPI_ names where 5 reads PRTE_ ones. */
final class VendorSettings {
  static final String LIBRARY = "GANGWAY_LIBMPI";

  private static final Map<String, String> OPEN_MPI =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1",
          "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
          // Every job would otherwise bind its first rank, with all its threads, to the first core.
          "OMPI_MCA_hwloc_base_binding_policy", "none",
          "PRTE_MCA_hwloc_default_binding_policy", "none",
          // A waiting rank would otherwise keep a core from the rank that it waits for.
          "OMPI_MCA_mpi_yield_when_idle", "1",
          // A test job stays on this host, whatever the state of its other interfaces.
          "OMPI_MCA_btl_tcp_if_include", "lo",
          // One host needs no fabric, and looking for one costs Open MPI 5 a second.
          "OMPI_MCA_btl", "^ofi,uct,openib");

  /** Makes Open MPI use its UCX layer, over shared memory. */
  static final Map<String, String> UCX =
      Map.of(
          "OMPI_MCA_pml", "ucx",
          "OMPI_MCA_pml_ucx_tls", "any",
          "OMPI_MCA_pml_ucx_devices", "any",
          "OMPI_MCA_osc", "sm,ucx",
          "UCX_TLS", "sm,self");

  /** No rank is bound and no job leaves this host, for the same reasons. */
  private static final Map<String, String> INTEL = Map.of("I_MPI_PIN", "off", "FI_TCP_IFACE", "lo");

  private VendorSettings() {}

  /** The defaults for tests. A variable that the user has set keeps the user's value. */
  static Map<String, String> forTests(MpiLauncher launcher) {
    Map<String, String> variables = new HashMap<>();
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    if (openMpi) {
      variables.putAll(OPEN_MPI);
    } else if (!launcher.canLaunch() || Vendors.isIntel(launcher.path())) {
      variables.putAll(INTEL);
    }
    if (!launcher.canLaunch()) {
      // Open MPI 4 would look for the launcher's daemon.
      variables.put("OMPI_MCA_ess_singleton_isolated", "1");
    } else if (Files.exists(Folders.holding(launcher.path()).resolveSibling("conda-meta"))) {
      // conda-forge's wrappers name a compiler that their packages do not install.
      variables.put(openMpi ? "OMPI_CC" : "MPICH_CC", "gcc");
    }
    variables.replaceAll(System.getenv()::getOrDefault);
    if (launcher.standardAbi()) {
      variables.put(LIBRARY, launcher.library().orElseThrow().toString());
    }
    return Map.copyOf(variables);
  }

  /** The same for a rank in this JVM, which the builder gives its library. */
  static Map<String, String> forThisProcess(MpiLauncher launcher) {
    Map<String, String> variables = new HashMap<>(forTests(launcher));
    variables.remove(LIBRARY);
    return variables;
  }

  /** Keeps Open MPI's session files, which jobs otherwise share and race over, in the folder. */
  static Map<String, String> sessionIn(Path folder) {
    return Map.of(
        "OMPI_MCA_orte_tmpdir_base", folder.toString(),
        "PRTE_MCA_prte_tmpdir_base", folder.toString());
  }

  /** Spares Open MPI's pauses between the signals with which it ends a failed job. */
  static Map<String, String> quickEnd() {
    return Map.of(
        "OMPI_MCA_odls_base_sigkill_timeout", "0", "PRTE_MCA_odls_base_sigkill_timeout", "0");
  }

  /** Sends every message through TCP on the loopback interface. */
  static Map<String, String> tcp(MpiLauncher launcher) {
    if (launcher.family() == Family.OPEN_MPI) {
      return Map.of(
          "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "tcp,self", "OMPI_MCA_btl_tcp_if_include", "lo");
    }
    if (Vendors.isIntel(launcher.path())) {
      return Map.of(
          "I_MPI_FABRICS", "ofi",
          "I_MPI_COLL_INTRANODE", "pt2pt",
          "FI_PROVIDER", "tcp",
          "FI_TCP_IFACE", "lo");
    }
    // A build with both network layers prefers UCX, and MVAPICH 4.1 fails on UCX's TCP.
    return Discovery.hasLibfabric(launcher)
        ? Map.of(
            "MPIR_CVAR_NOLOCAL", "1",
            "MPIR_CVAR_CH4_NETMOD", "ofi",
            "FI_PROVIDER", "tcp",
            "FI_TCP_IFACE", "lo")
        : Map.of("MPIR_CVAR_NOLOCAL", "1", "UCX_TLS", "tcp,self", "UCX_NET_DEVICES", "lo");
  }
}
