package io.gangway.internal.files;

import static io.gangway.FileMode.CREATE;
import static io.gangway.FileMode.EXCLUSIVE;
import static io.gangway.FileMode.READ;
import static io.gangway.FileMode.SEQUENTIAL;
import static io.gangway.FileMode.WRITE;
import static java.util.stream.Collectors.toSet;

import io.gangway.FileMode;
import io.gangway.bridge.FileCalls;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a file's modes, and translates them for the library. */
final class FileModes {
  private static final Map<FileMode, String> RENAMED =
      Map.of(READ, "RDONLY", WRITE, "WRONLY", EXCLUSIVE, "EXCL");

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

  /** The library's value for these, which has a bit of its own for READ with WRITE. */
  static int encode(Set<FileMode> modes) {
    int bits = modes.stream().mapToInt(FileModes::bit).sum();
    int both = bit(READ) | bit(WRITE);
    return (bits & both) == both ? bits - both + bit("RDWR") : bits;
  }

  static Set<FileMode> decode(int bits) {
    int all = (bits & bit("RDWR")) == 0 ? bits : bits | bit(READ) | bit(WRITE);
    return Arrays.stream(FileMode.values()).filter(mode -> (all & bit(mode)) != 0).collect(toSet());
  }

  private static int bit(FileMode mode) {
    return bit(RENAMED.getOrDefault(mode, mode.name()));
  }

  private static int bit(String name) {
    return (int) FileCalls.constant("MPI_MODE_" + name);
  }
}
