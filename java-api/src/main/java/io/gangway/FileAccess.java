package io.gangway;

/** Where an access to a file takes its place from, and who takes part. As in {@code files.c}. */
enum FileAccess {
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

  String asyncFunction(boolean writes) {
    return function(writes).replace("File_", "File_i");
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
}
