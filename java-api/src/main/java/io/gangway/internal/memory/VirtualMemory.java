package io.gangway.internal.memory;

/** Elements that lie in several places, presented as if they followed each other. */
public final class VirtualMemory extends Memory {
  /** Does what {@link Memory#copy} does, for the real places. */
  public interface Copier {
    /** Copies between the elements at this virtual offset and a block. */
    void copy(boolean toBlock, long offset, Block block, long at, long bytes);
  }

  private final Object owner;
  private final Copier copier;

  /** Memory whose elements have this size and are reached through the copier. */
  public VirtualMemory(Object owner, int elementBytes, Copier copier) {
    super(elementBytes);
    this.owner = owner;
    this.copier = copier;
  }

  @Override
  public Object owner() {
    return owner;
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    copier.copy(toBlock, offset, block, at, bytes);
  }
}
