package io.gangway.bridge.load;

/** A binary interface of MPI. Each has its own shim, since handles and constants differ. */
public enum Abi {
  /** Open MPI 4 and 5. */
  OPEN_MPI("openmpi", "Open MPI"),
  /** MPICH and the libraries derived from it, such as MVAPICH. */
  MPICH("mpich", "MPICH family"),
  /** The ABI that the MPI 5.0 standard defines. */
  STANDARD("abi", "MPI-5 standard ABI");

  private final String shim;
  private final String title;

  Abi(String shim, String title) {
    this.shim = shim;
    this.title = title;
  }

  /** Returns the name that messages use for this ABI. */
  public String title() {
    return title;
  }

  String shimFile() {
    return "libgangway-" + shim + ".so";
  }
}
