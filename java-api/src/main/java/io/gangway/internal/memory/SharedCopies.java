package io.gangway.internal.memory;

import io.gangway.bridge.MemoryCalls;
import org.jspecify.annotations.Nullable;

/**
 * Lets the open sends of one array use one copy of it. Their bytes are compared, because a program
 * that knows of a message's arrival may change the array before its request is seen to finish. Hold
 * the gate.
 */
public final class SharedCopies {
  /** Shorter copies are not worth comparing. */
  private static final long LEAST_BYTES = 16 * 1024;

  /** Copies that open sends are reading, by a hash of where they came from. */
  private static final @Nullable Block[] IN_USE = new Block[251];

  private SharedCopies() {}

  /** Takes over a new copy, and returns it or an equal one, which must never be written. */
  public static Block share(Block copy, long bytes, Memory from, long offset) {
    if (bytes < LEAST_BYTES) {
      return copy;
    }
    int place = Math.floorMod(System.identityHashCode(from.owner()) + offset, IN_USE.length);
    Block shared = IN_USE[place];
    if (shared != null
        && shared.capacity >= bytes
        && MemoryCalls.equal(shared.address(), copy.address(), bytes)) {
      BlockPool.give(copy);
    } else {
      shared = copy;
      shared.place = place;
      IN_USE[place] = shared;
    }
    shared.readers++;
    return shared;
  }

  /** Ends one send's use of a copy, and tells whether others still read it. */
  static boolean leave(Block copy) {
    if (--copy.readers == 0 && copy.equals(IN_USE[copy.place])) {
      IN_USE[copy.place] = null;
    }
    return copy.readers > 0;
  }
}
