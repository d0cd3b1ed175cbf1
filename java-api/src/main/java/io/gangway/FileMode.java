package io.gangway;

import io.gangway.bridge.FileCalls;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a {@link ParallelFile} is opened. Give {@link #READ}, {@link #WRITE} or both. */
public enum FileMode {
  /** Allows reading ({@code MPI_MODE_RDONLY}, or {@code MPI_MODE_RDWR} with {@link #WRITE}). */
  READ("MPI_MODE_RDONLY"),
  /** Allows writing ({@code MPI_MODE_WRONLY}). It does not empty the file. */
  WRITE("MPI_MODE_WRONLY"),
  /** Creates the file if it does not exist ({@code MPI_MODE_CREATE}). */
  CREATE("MPI_MODE_CREATE"),
  /** With {@link #CREATE}, fails if the file exists ({@code MPI_MODE_EXCL}). */
  EXCLUSIVE("MPI_MODE_EXCL"),
  /** Deletes the file when it is closed ({@code MPI_MODE_DELETE_ON_CLOSE}). */
  DELETE_ON_CLOSE("MPI_MODE_DELETE_ON_CLOSE"),
  /** Promises that nobody else has the file open ({@code MPI_MODE_UNIQUE_OPEN}). */
  UNIQUE_OPEN("MPI_MODE_UNIQUE_OPEN"),
  /** Allows access only at the shared pointer, without seeking ({@code MPI_MODE_SEQUENTIAL}). */
  SEQUENTIAL("MPI_MODE_SEQUENTIAL"),
  /** Starts all pointers at the end of the file ({@code MPI_MODE_APPEND}). */
  APPEND("MPI_MODE_APPEND");

  private final String constant;

  FileMode(String constant) {
    this.constant = constant;
  }

  /** Why MPI does not allow these together, or null. */
  public static @Nullable String conflictIn(Set<FileMode> modes) {
    if (!modes.contains(READ) && !modes.contains(WRITE)) {
      return "the modes must include READ, WRITE or both";
    }
    if (!modes.contains(WRITE) && (modes.contains(CREATE) || modes.contains(EXCLUSIVE))) {
      return "CREATE and EXCLUSIVE need WRITE";
    }
    return modes.containsAll(Set.of(READ, WRITE, SEQUENTIAL))
        ? "SEQUENTIAL allows READ or WRITE, not both"
        : null;
  }

  /** The library's value for these. */
  public static int encode(Set<FileMode> modes) {
    boolean both = modes.contains(READ) && modes.contains(WRITE);
    int bits = 0;
    for (FileMode mode : modes) {
      boolean merged = both && (mode == READ || mode == WRITE);
      bits |= (int) FileCalls.constant(merged ? "MPI_MODE_RDWR" : mode.constant);
    }
    return bits;
  }

  /** The reverse of {@link #encode}. */
  public static Set<FileMode> decode(int bits) {
    boolean both = (bits & FileCalls.constant("MPI_MODE_RDWR")) != 0;
    return Arrays.stream(values())
        .filter(
            mode ->
                (both && (mode == READ || mode == WRITE))
                    || (bits & FileCalls.constant(mode.constant)) != 0)
        .collect(Collectors.toSet());
  }
}
