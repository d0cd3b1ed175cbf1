package io.gangway.internal.memory;

import org.jspecify.annotations.Nullable;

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
  private final @Nullable Memory base;

  public VirtualMemory(Object owner, int elementBytes, Copier copier) {
    super(owner, elementBytes);
    this.copier = copier;
    base = null;
  }

  /** For elements that all lie in one other memory. */
  public VirtualMemory(Memory base, Copier copier) {
    super(base.owner(), base.granularity());
    this.copier = copier;
    this.base = base;
  }

  @Override
  public @Nullable ArenaHold arena() {
    return base == null ? null : base.arena();
  }

  public int replacedRow() {
    return copier.replacedRow();
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    copier.copy(toBlock, offset, block, at, bytes);
  }
}
