package io.gangway.internal.files;

import static io.gangway.FileMode.CREATE;
import static io.gangway.FileMode.EXCLUSIVE;
import static io.gangway.FileMode.READ;
import static io.gangway.FileMode.SEQUENTIAL;
import static io.gangway.FileMode.WRITE;

import io.gangway.FileMode;
import io.gangway.bridge.FileCalls;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a file's modes, and translates them for the library. */
final class FileModes {
  private FileModes() {}

  /** Why MPI does not allow these together, or null. */
  static @Nullable String conflictIn(Set<FileMode> modes) {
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
  static int encode(Set<FileMode> modes) {
    boolean both = modes.contains(READ) && modes.contains(WRITE);
    int bits = 0;
    for (FileMode mode : modes) {
      boolean merged = both && (mode == READ || mode == WRITE);
      bits |= (int) FileCalls.constant(merged ? "MPI_MODE_RDWR" : constant(mode));
    }
    return bits;
  }

  /** The reverse of {@link #encode}. */
  static Set<FileMode> decode(int bits) {
    boolean both = (bits & FileCalls.constant("MPI_MODE_RDWR")) != 0;
    return Arrays.stream(FileMode.values())
        .filter(
            mode ->
                (both && (mode == READ || mode == WRITE))
                    || (bits & FileCalls.constant(constant(mode))) != 0)
        .collect(Collectors.toSet());
  }

  private static String constant(FileMode mode) {
    return switch (mode) {
      case READ -> "MPI_MODE_RDONLY";
      case WRITE -> "MPI_MODE_WRONLY";
      case EXCLUSIVE -> "MPI_MODE_EXCL";
      default -> "MPI_MODE_" + mode.name();
    };
  }
}
