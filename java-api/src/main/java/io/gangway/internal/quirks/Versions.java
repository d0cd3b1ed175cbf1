package io.gangway.internal.quirks;

/**
 * Some versions of a library.
 *
 * @param library a library's name, or the name of a group of libraries
 * @param first the first release, as {@link Vendor#release} counts
 * @param end the first release that is left out
 * @param ucx whether only builds with the UCX device are meant
 */
record Versions(String library, int first, int end, boolean ucx) {
  static final Versions ALL = of("Every library");
  static final Versions OPEN_MPI = of("Open MPI");
  static final Versions MPICH = of("MPICH");
  static final Versions MVAPICH = of("MVAPICH");
  static final Versions INTEL = of("Intel(R) MPI Library");
  static final Versions MVAPICH2 = of("MVAPICH2");

  /** Whatever is not Open MPI, since Gangway loads only these two families. */
  static final Versions MPICH_FAMILY = of("The MPICH family");

  private static Versions of(String library) {
    return new Versions(library, 0, Integer.MAX_VALUE, false);
  }

  Versions from(int major, int minor) {
    return new Versions(library, Vendor.release(major, minor), end, ucx);
  }

  Versions before(int major, int minor) {
    return before(major, minor, 0);
  }

  Versions before(int major, int minor, int patch) {
    return new Versions(library, first, Vendor.release(major, minor, patch), ucx);
  }

  Versions only(int major) {
    return from(major, 0).before(major + 1, 0);
  }

  Versions onUcx() {
    return new Versions(library, first, end, true);
  }

  boolean include(Vendor vendor) {
    boolean named =
        library.equals(MPICH_FAMILY.library)
            ? !vendor.isOpenMpi()
            : library.equals(ALL.library) || library.equals(vendor.name);
    return named && first <= vendor.release && vendor.release < end && (!ucx || vendor.hasUcx());
  }
}
