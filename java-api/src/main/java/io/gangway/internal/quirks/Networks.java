package io.gangway.internal.quirks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Foresees which of Open MPI's network components a job may get. The thread level must be chosen
 * before the library chooses them, and {@code gangway doctor} never starts it.
 */
public final class Networks {
  /** From here on, UCX yields to ob1 unless it finds a suitable card. */
  private static final int FIRST_MODEST_UCX = Vendor.release(4, 1, 1);

  private final Vendor library;
  private final Site site;

  Networks(Vendor library, Site site) {
    this.library = library;
    this.site = site;
  }

  /** Reads the settings as they are now. Null unless the library is Open MPI. */
  public static @Nullable Networks of(Vendor library) {
    return library.isOpenMpi() ? new Networks(library, new ThisSite(library)) : null;
  }

  /** Whether only {@code MPI_THREAD_MULTIPLE} is sure to be safe for threads that take turns. */
  public boolean needsMultiple() {
    return mayUseUcxForMessages() || mayUseUcxForWindows() || oneThreadHelper() != null;
  }

  /** Whether the UCX layer may carry the messages, in a version that makes it for one thread. */
  public boolean mayUseUcxForMessages() {
    return Quirk.UCX_IS_MADE_FOR_ONE_THREAD.affects(library)
        && admits("pml", "ucx")
        && (hasRdma()
            || !admits("pml", "ob1")
            || site.parameter("pml_ucx_devices") != null
            || site.parameter("opal_common_ucx_devices") != null
            || library.release < FIRST_MODEST_UCX)
        && site.has("pml_ucx");
  }

  /** Version 5 makes the workers of its windows alike at every thread level. */
  private boolean mayUseUcxForWindows() {
    return Quirk.UCX_IS_MADE_FOR_ONE_THREAD.affects(library)
        && library.release < Vendor.release(5, 0)
        && offers("osc", "ucx");
  }

  /**
   * A component for windows or collectives that the job is likely to get, and that serves only one
   * thread below {@code MPI_THREAD_MULTIPLE}: its framework and name, as in {@code coll/ucc}.
   */
  public @Nullable String oneThreadHelper() {
    if (Quirk.OFFLOADED_COLLECTIVES_ARE_MADE_FOR_ONE_THREAD.affects(library)) {
      if (isOn("coll_ucc_enable", false) && offers("coll", "ucc")) {
        return "coll/ucc";
      } else if (hasRdma() && isOn("coll_hcoll_enable", true) && offers("coll", "hcoll")) {
        return "coll/hcoll";
      }
    }
    return (hasRdma() || !admits("osc", "rdma")) && mayUseUcxForWindows() ? "osc/ucx" : null;
  }

  /** Whether ob1, if it is the messaging layer, may reach another rank through an RDMA card. */
  public boolean ob1MayUseRdma() {
    return hasRdma()
        && !site.holdsWholeJob()
        && (offers("btl", "openib") || offers("btl", "uct") || offers("btl", "ofi"));
  }

  /** Whether openib, if ob1 uses it, could connect only through rdmacm. */
  public boolean needsRdmacm() {
    return Quirk.RDMACM_REFUSES_THREADS.affects(library)
        && (site.rdma() == Site.Rdma.ETHERNET
            || (hasRdma() && "rdmacm".equals(site.parameter("btl_openib_cpc_include"))))
        && !site.holdsWholeJob()
        && admits("pml", "ob1")
        && offers("btl", "openib");
  }

  private boolean hasRdma() {
    return site.rdma() != Site.Rdma.NONE;
  }

  private boolean offers(String framework, String component) {
    return admits(framework, component) && site.has(framework + "_" + component);
  }

  /** A framework's parameter lists the components to use or, after a caret, those to leave out. */
  private boolean admits(String framework, String component) {
    String list = site.parameter(framework);
    if (list == null || list.isEmpty()) {
      return true;
    }
    return List.of(list.replace("^", "").split(",", -1)).contains(component)
        != list.startsWith("^");
  }

  private boolean isOn(String parameter, boolean byDefault) {
    String value = site.parameter(parameter);
    return value == null ? byDefault : !value.equals("0") && !value.equals("false");
  }
}
