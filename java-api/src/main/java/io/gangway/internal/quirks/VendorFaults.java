package io.gangway.internal.quirks;

import io.gangway.bridge.load.Loader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where libraries go wrong, with the versions and the reason. */
public final class VendorFaults {
  private static final boolean OPEN_MPI = Vendor.load().name().equals("Open MPI");

  private static final boolean MPICH_ON_UCX =
      !OPEN_MPI && Vendor.load().description().matches("(?s).*ch4:\\S*ucx.*");
  private static final boolean OLD_MPICH_ON_UCX =
      Vendor.load().description().contains("ch4:ucx")
          && Vendor.load().version().matches("[34]\\..*");

  /** Where {@link #cannotSwapOwnLongs} holds, the target is also sent the origin's own address. */
  public static final String NO_ALLOCATED_LONG_SWAP =
      "Open MPI 4 crashes the target when 8 bytes of an allocated window are swapped on one host:"
          + " swap an int, use Window.create or allocateShared, or set OMPI_MCA_osc=sm";

  private VendorFaults() {}

  /** Whether ranks need a departure: MPICH before 4.2, on UCX. MVAPICH 4 is later. */
  public static boolean finalizeHangsAfterPolls() {
    String versions = Vendor.load().name().equals("MPICH") ? "3|4\\.[01]" : "3";
    return OLD_MPICH_ON_UCX && Vendor.load().version().matches("(" + versions + ")\\b.*");
  }

  /** Whether {@code MPI_Allgatherv_c} never ends once a block passes an int, as in MPICH 4.0. */
  public static boolean hangsOnLongAllGather() {
    return Vendor.load().name().equals("MPICH") && Vendor.load().version().startsWith("4.0");
  }

  /**
   * Whether looking up a name that nobody has published can crash. From MPICH 4.1 on, and in
   * MVAPICH 4.1, the library takes Slurm's refusal for a success, and copies from a wild pointer.
   */
  public static boolean lookUpCrashes() {
    return !OPEN_MPI
        && Loader.isUnderSrun()
        && !Vendor.load().version().matches("([23]|4\\.0)\\b.*");
  }

  /**
   * Whether a communicator must have no unreceived message when it is freed. MPICH 4.0 delivers it
   * on the next communicator, later versions report an error, and 5.0 crashes on a long one.
   */
  public static boolean failsToFreeWithMessages() {
    return !OPEN_MPI;
  }

  /**
   * Whether {@code MPI_Testsome} reports a persistent request that failed as a success, as in MPICH
   * 5.0 and MVAPICH 4.1. {@code MPI_Test} tells the truth.
   */
  public static boolean listsHidePersistentFailures() {
    return !OPEN_MPI && !Vendor.load().version().matches("([23]|4\\.0)\\b.*");
  }

  /**
   * Whether non-blocking collective file accesses exchange nothing between ranks, as in Open MPI 4
   * and 5, so that a thread can stand in for them beside ranks in other languages.
   */
  public static boolean asyncCollectivesAreIndependent() {
    return OPEN_MPI;
  }

  /**
   * Whether the request of a put or get with gaps finishes before the data has moved. MPICH on UCX
   * passes such an access to a slower path, and then makes up a completed request.
   */
  public static boolean requestsWithGapsFinishEarly() {
    return MPICH_ON_UCX;
  }

  /**
   * What a window's address must be a multiple of. MPICH before 5, on UCX, takes the start of the
   * registered range for the window's, so accesses would land up to 15 bytes early. It allocates
   * the ranks' memory back to back, so sizes must be such multiples too.
   */
  public static int windowAlignment() {
    return OLD_MPICH_ON_UCX ? 16 : 1;
  }

  /**
   * Whether a new window crashes on a compare-and-swap of 8 bytes in the rank's own memory. Open
   * MPI 4's {@code rdma} component sends it through {@code vader}, which has no path to itself.
   * That transport runs the other ranks' swaps on the processor, so this rank can do the same; a
   * network card's would not be atomic with those.
   */
  public static boolean cannotSwapOwnLongs(String windowName) {
    if (!OPEN_MPI || !windowName.startsWith("rdma window")) {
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
  public static String fileName(String path) {
    return OPEN_MPI || !path.contains(":") || path.matches("[a-z][a-z0-9]*:/.*")
        ? path
        : "ufs:" + path;
  }

  /**
   * Open MPI 4 has only the {@code pt2pt} component for one rank's own memory and for TCP, and
   * Debian's configuration turns it off.
   */
  public static String noWindowTransport() {
    return OPEN_MPI
        ? "; no one-sided component suits these ranks: on Open MPI 4, set"
            + " OMPI_MCA_osc=sm,rdma,pt2pt, or use Window.allocate on one host"
        : "";
  }

  /**
   * The most bytes in a file's name. Open MPI 4 and 5 append {@code .locktest.RANK} to it in 256
   * bytes on the stack.
   */
  public static int longestFileName(int ranks) {
    return OPEN_MPI ? 255 - (".locktest." + (ranks - 1)).length() : 4095;
  }

  /**
   * Whether a split collective must be a blocking access instead. Open MPI 4 and 5 build those on
   * independent non-blocking accesses: a read that meets the end of the file never completes, and a
   * failed write makes every later sync fail.
   */
  public static boolean splitCollectivesFail() {
    return OPEN_MPI;
  }

  /** Asking the library for its name is slow, so it is asked once, when it first matters. */
  public static final class Known {

    public static final boolean MPICH_4 =
        List.of("MPICH", "MVAPICH").contains(Vendor.load().name())
            && Vendor.load().version().startsWith("4.");
  }

  /**
   * Whether a partitioned message must be prepared anew for each start. From the second start on,
   * Open MPI 5.0 completes a send that is polled before all its partitions are ready.
   */
  public static boolean failsToRestartPartitions() {
    return OPEN_MPI && Vendor.load().version().startsWith("5.");
  }

  /**
   * Whether a partition counts as arrived only with the whole message. If the sender has more
   * partitions, which the receiver cannot know, Open MPI 5.0 checks only the first of those that
   * make up one of the receiver's.
   */
  public static boolean reportsPartitionsEarly() {
    return OPEN_MPI;
  }

  public static boolean isOpenMpi() {
    return OPEN_MPI;
  }
}
