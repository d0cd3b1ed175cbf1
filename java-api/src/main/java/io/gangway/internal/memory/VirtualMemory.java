package io.gangway.internal.memory;

/** Elements that lie in several places, presented as if they followed each other. */
public final class VirtualMemory extends Memory {
  /** Does what {@link Memory#copy} does, for the real places. */
  public interface Copier {
    void copy(boolean toBlock, long offset, Block block, long at, long bytes);

    /** For the rows of an array: the first that the array no longer has, or -1. */
    default int replacedRow() {
      return -1;
    }
  }

  private final Copier copier;

  public VirtualMemory(Object owner, int elementBytes, Copier copier) {
    super(owner, elementBytes);
    this.copier = copier;
  }

  public int replacedRow() {
    return copier.replacedRow();
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    copier.copy(toBlock, offset, block, at, bytes);
  }
}
