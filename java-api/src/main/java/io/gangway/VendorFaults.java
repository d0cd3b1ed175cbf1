package io.gangway;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Where libraries' windows and files go wrong, with the versions and the reason. */
final class VendorFaults {
  private static final boolean OPEN_MPI = Library.load().name().equals("Open MPI");

  private static final boolean OLD_MPICH_ON_UCX =
      Library.load().description().contains("ch4:ucx")
          && Library.load().version().matches("[34]\\..*");

  /** Where {@link #cannotSwapOwnLongs} holds, the target is also sent the origin's own address. */
  static final String NO_ALLOCATED_LONG_SWAP =
      "Open MPI 4 crashes the target when 8 bytes of an allocated window are swapped on one host:"
          + " swap an int, use Window.create or allocateShared, or set OMPI_MCA_osc=sm";

  private VendorFaults() {}

  /**
   * What a window's address must be a multiple of. MPICH before 5, on UCX, takes the start of the
   * registered range for the window's, so accesses would land up to 15 bytes early. It allocates
   * the ranks' memory back to back, so sizes must be such multiples too.
   */
  static int windowAlignment() {
    return OLD_MPICH_ON_UCX ? 16 : 1;
  }

  /**
   * Whether a new window crashes on a compare-and-swap of 8 bytes in the rank's own memory. Open
   * MPI 4's {@code rdma} component sends it through {@code vader}, which has no path to itself.
   * That transport runs the other ranks' swaps on the processor, so this rank can do the same; a
   * network card's would not be atomic with those.
   */
  static boolean cannotSwapOwnLongs(Window window) {
    if (!OPEN_MPI || !window.name().startsWith("rdma window")) {
      return false;
    }
    try {
      String loaded = Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
      return loaded.contains("mca_btl_vader")
          && Stream.of("openib", "ugni", "uct")
              .noneMatch(card -> loaded.contains("mca_btl_" + card));
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * The name to give the library. MPICH takes whatever stands before a colon for the name of a file
   * system, so a path with one needs the prefix of the generic driver.
   */
  static String fileName(String path) {
    return OPEN_MPI || !path.contains(":") || path.matches("[a-z][a-z0-9]*:/.*")
        ? path
        : "ufs:" + path;
  }

  /**
   * Open MPI 4 has only the {@code pt2pt} component for one rank's own memory and for TCP, and
   * Debian's configuration turns it off.
   */
  static String noWindowTransport() {
    return OPEN_MPI
        ? "; no one-sided component suits these ranks: on Open MPI 4, set"
            + " OMPI_MCA_osc=sm,rdma,pt2pt, or use Window.allocate on one host"
        : "";
  }

  /**
   * The most bytes in a file's name. Open MPI 4 and 5 append {@code .locktest.RANK} to it in 256
   * bytes on the stack.
   */
  static int longestFileName(int ranks) {
    return OPEN_MPI ? 255 - (".locktest." + (ranks - 1)).length() : 4095;
  }

  /**
   * Whether a non-blocking read that meets the end of the file never completes: Open MPI 4 takes it
   * for a partial read and posts it again. Reads at the shared pointer cannot be shortened first.
   */
  static boolean asyncReadsHangAtEnd() {
    return OPEN_MPI;
  }
}
