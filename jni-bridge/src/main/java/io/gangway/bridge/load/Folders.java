package io.gangway.bridge.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for MPI libraries in folders, by file name alone. */
final class Folders {
  private Folders() {}

  /** Splits the value of PATH or LD_LIBRARY_PATH. Empty entries, mostly accidents, are left out. */
  static List<Path> split(@Nullable String searchPath) {
    List<Path> folders = new ArrayList<>();
    if (searchPath != null) {
      for (String entry : searchPath.split(":", -1)) {
        if (!entry.isEmpty()) {
          folders.add(Path.of(entry).toAbsolutePath());
        }
      }
    }
    return folders;
  }

  /** Returns where a prefix keeps libraries. Plain lib is last: on Red Hat it is for 32 bits. */
  static List<Path> ofPrefix(Path prefix) {
    String arch = System.getProperty("os.arch");
    String cpu = arch.equals("amd64") ? "x86_64" : arch.replace("ppc", "powerpc");
    return List.of(
        prefix.resolve("lib64"),
        prefix.resolve("lib/" + cpu + "-linux-gnu"),
        prefix.resolve("lib"));
  }

  /** Returns the library folders of the installation whose bin folder holds a program. */
  static List<Path> beside(Path program) {
    Path bin = real(program).getParent();
    Path prefix = bin == null ? null : bin.getParent();
    return prefix == null ? List.of() : ofPrefix(prefix);
  }

  /** Returns the first library of a family, or of any family for null. */
  static @Nullable Path library(List<Path> folders, @Nullable Abi family) {
    for (Path folder : folders) {
      for (String name : Vendors.libraryFiles(family)) {
        if (Files.isRegularFile(folder.resolve(name))) {
          return folder.resolve(name);
        }
      }
    }
    return null;
  }

  /**
   * Returns the library that was installed with a family's program. One with an unknown version
   * suffix counts too: if it is too old, the user should hear that, and not get another MPI.
   */
  static @Nullable Path ownLibrary(List<Path> folders, @Nullable Abi family) {
    Path known = library(folders, family);
    if (known != null) {
      return known;
    }
    for (Path folder : folders) {
      Path link = folder.resolve(Vendors.UNVERSIONED_FILE);
      if (Files.isRegularFile(link) && Vendors.familyOfLibrary(name(real(link))) == null) {
        return link;
      }
    }
    return null;
  }

  /** Resolves symbolic links. A path that leads nowhere stays as it is, for messages. */
  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }

  static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  static boolean isProgram(Path path) {
    return Files.isRegularFile(path) && Files.isExecutable(path);
  }
}
