package mpi;

/** A version of the MPI standard. */
public final class Version {
  private final int major;
  private final int minor;

  Version(String dotted) {
    int dot = dotted.indexOf('.');
    major = Integer.parseInt(dotted.substring(0, dot));
    minor = Integer.parseInt(dotted.substring(dot + 1));
  }

  /** Returns the 3 of 3.1. */
  public int getVersion() {
    return major;
  }

  /** Returns the 1 of 3.1. */
  public int getSubVersion() {
    return minor;
  }
}
