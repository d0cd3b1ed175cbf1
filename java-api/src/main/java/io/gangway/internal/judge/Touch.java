package io.gangway.internal.judge;

import io.gangway.internal.memory.Runs;

/**
 * What a one-sided access does to its target.
 *
 * @param runs the bytes, counted from the displacement
 * @param element an atomic access's type
 * @param op an atomic access's operation; empty if it goes with any other
 * @param fenced whether fences bound its epoch, which all ranks then share
 */
public record Touch(
    Mode mode, long displacement, Runs runs, String element, String op, boolean fenced) {
  /** How the bytes are touched. */
  public enum Mode {
    READ,
    /** A read that its own request completes, whenever that is. */
    BRIEF_READ,
    WRITE,
    ATOMIC_READ,
    ATOMIC_WRITE
  }

  boolean writes() {
    return mode == Mode.WRITE || mode == Mode.ATOMIC_WRITE;
  }

  private boolean isAtomic() {
    return mode == Mode.ATOMIC_READ || mode == Mode.ATOMIC_WRITE;
  }

  /** Whether the two may not share a byte. MPI keeps one origin's atomic accesses in order. */
  boolean conflictsWith(Touch other, boolean sameOrigin) {
    if (!writes() && !other.writes()) {
      return false;
    }
    return !(isAtomic()
        && other.isAtomic()
        && element.equals(other.element)
        && (sameOrigin || op.isEmpty() || other.op.isEmpty() || op.equals(other.op)));
  }
}
