package io.gangway.internal.files;

import org.jspecify.annotations.Nullable;

/** Where an access to a file takes its place from, and who takes part. As in {@code files.c}. */
public enum FileAccess {
  AT("_at"),
  AT_ALL("_at_all"),
  OWN(""),
  OWN_ALL("_all"),
  SHARED("_shared"),
  ORDERED("_ordered");

  private final String read;
  private final String write;

  FileAccess(String suffix) {
    read = "MPI_File_read" + suffix;
    write = "MPI_File_write" + suffix;
  }

  /** The name of the blocking function. */
  String function(boolean writes) {
    return writes ? write : read;
  }

  boolean usesOwnPointer() {
    return this == OWN || this == OWN_ALL;
  }

  boolean usesSharedPointer() {
    return this == SHARED || this == ORDERED;
  }

  boolean isCollective() {
    return this == AT_ALL || this == OWN_ALL || this == ORDERED;
  }

  /**
   * The blocking access that can replace this split collective. An ordered write's would not match
   * ranks in other languages.
   */
  @Nullable FileAccess standInForSplit(boolean writes) {
    return switch (this) {
      case AT_ALL -> AT;
      case OWN_ALL -> OWN;
      default -> writes ? null : this;
    };
  }
}
