package io.gangway.internal.quirks;

import org.jspecify.annotations.Nullable;

/** What can be known of an Open MPI and its host before MPI starts. */
interface Site {
  /** The active RDMA ports of a host. One on Ethernet, which is RoCE or iWARP, decides. */
  enum Rdma {
    NONE,
    ETHERNET,
    OTHER
  }

  /** The value that the user or the site has given to an MCA parameter, if any. */
  @Nullable String parameter(String name);

  /** Whether the library has a component, such as {@code pml_ucx}. */
  boolean has(String component);

  Rdma rdma();

  /** Whether the launcher says that all ranks are on this host. */
  boolean holdsWholeJob();
}
