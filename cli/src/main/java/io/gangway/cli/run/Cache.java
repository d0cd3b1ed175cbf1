package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The user's cache, and what stands in for it where ranks cannot see it or nobody may write it. */
final class Cache implements AutoCloseable {
  private static final String SHARED_FILE_SYSTEMS =
      "nfs.*|lustre|gpfs|beegfs|ceph|panfs|wekafs|cifs|smb.*|dvs|fuse\\.(glusterfs|ceph.*|daos)";

  private final Path folder;
  private final Path workingFolder;
  private @Nullable Path temporary;

  Cache(Path folder, Path workingFolder) {
    this.folder = folder;
    this.workingFolder = workingFolder;
  }

  static Cache of(Map<String, String> environment) {
    Path named = Path.of(environment.getOrDefault("XDG_CACHE_HOME", ""));
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    Path caches = named.isAbsolute() ? named : home.resolve(".cache").toAbsolutePath();
    return new Cache(caches.resolve("gangway"), Path.of("").toAbsolutePath());
  }

  Path folder() {
    return folder;
  }

  /**
   * Returns a folder for compiled programs. Other hosts get the working folder, which every
   * launcher expects them to have, unless only the cache is on a shared file system.
   */
  Path programs(boolean isLocal) throws IOException {
    List<Path> choices =
        new ArrayList<>(List.of(folder.resolve("programs"), workingFolder.resolve(".gangway")));
    if (!isLocal && (isShared(workingFolder) || !isShared(folder))) {
      choices.add(choices.remove(0));
    }
    for (Path choice : choices) {
      // A class path cannot name a folder with a colon.
      if (!choice.toString().contains(":") && canFill(choice)) {
        return choice;
      }
    }
    temporary = Files.createTempDirectory("gangway-run-");
    return temporary;
  }

  private static boolean isShared(Path path) throws IOException {
    Path existing = path;
    while (!Files.exists(existing)) {
      existing = existing.resolve("..").normalize();
    }
    return Files.getFileStore(existing).type().matches(SHARED_FILE_SYSTEMS);
  }

  /** What lies there will be run, so only this user may write it. */
  private static boolean canFill(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
      }
      return Files.isWritable(folder)
          && Files.getOwner(folder).equals(Files.getOwner(Path.of("/proc/self")));
    } catch (IOException e) {
      return false;
    }
  }

  /** Leaves the files that a printed command names. */
  void keepTemporaryFiles() {
    temporary = null;
  }

  /** Returns 64 bits that tell versions apart. A cold JVM takes far longer over a MessageDigest. */
  static String fingerprint(Object value) {
    byte[] bytes = value.toString().getBytes(UTF_8);
    StringBuilder digits = new StringBuilder();
    for (Checksum sum : List.of(new CRC32(), new CRC32C())) {
      sum.update(bytes);
      digits.append(HexFormat.of().toHexDigits((int) sum.getValue()));
    }
    return digits.toString();
  }

  static void delete(Path tree) throws IOException {
    if (Files.exists(tree)) {
      try (Stream<Path> files = Files.walk(tree)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (temporary != null) {
      delete(temporary);
    }
  }
}
