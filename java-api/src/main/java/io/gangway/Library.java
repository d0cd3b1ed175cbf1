package io.gangway;

import io.gangway.bridge.JobCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import java.nio.file.Path;

/** The site's MPI library, as loaded into this process. Get it from {@link Mpi#library}. */
public final class Library {
  static final Library ONE = new Library();

  private Library() {}

  /** The library's file. */
  public Path path() {
    return Vendor.load().path();
  }

  /** Everything that the library says about its version ({@code MPI_Get_library_version}). */
  public String description() {
    return Vendor.load().description;
  }

  /** The product, such as {@code Open MPI}, {@code MPICH} or {@code MVAPICH}. */
  public String name() {
    return Vendor.load().name;
  }

  /** The product's version, such as {@code 4.1.4}, or an empty string if it gives none. */
  public String version() {
    return Vendor.load().version;
  }

  /** The MPI standard that it claims, such as {@code 3.1} ({@code MPI_Get_version}). */
  public String standardVersion() {
    try (Call call = Call.openAnytime("MPI_Get_version")) {
      Block major = call.out();
      Block minor = call.out();
      call.check(JobCalls.version(major.address(), minor.address()));
      return major.asInt() + "." + minor.asInt();
    }
  }

  /** Whether the library has a feature, whatever standard it claims. */
  public boolean supports(Feature feature) {
    return Vendor.load().supports(feature);
  }

  @Override
  public String toString() {
    return Vendor.load().toString();
  }
}
