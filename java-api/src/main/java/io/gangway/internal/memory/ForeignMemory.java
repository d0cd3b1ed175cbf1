package io.gangway.internal.memory;

/** Memory that the MPI library owns. No view of it may reach the program, since MPI frees it. */
public final class ForeignMemory {
  private ForeignMemory() {}

  /** A block to copy to or from while the memory is known to exist. It belongs to no pool. */
  public static Block block(long address, long bytes) {
    return new Block(address, bytes);
  }
}
