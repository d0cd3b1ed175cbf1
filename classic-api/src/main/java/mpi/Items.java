package mpi;

import io.gangway.Data;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * One side of a collective, not yet checked: MPI ignores some arguments on some ranks, and programs
 * pass anything there.
 */
record Items(@Nullable Object buffer, int count, Datatype type) {
  static Items direct(@Nullable Buffer buffer, int count, Datatype type) {
    return new Items(Memory.direct(buffer), count, type);
  }

  Data data() {
    return times(1);
  }

  /** The items of several ranks, one after another. */
  Data times(long ranks) {
    return Memory.of(buffer, count * ranks, type);
  }

  /** As room for this many bytes, of which a receive leaves the rest alone. */
  Items receiving(long sent) {
    long size = type.live().size();
    return sent >= 0 && sent < bytes() && sent % size == 0
        ? new Items(buffer, (int) (sent / size), type)
        : this;
  }

  long bytes() {
    return count * type.live().size();
  }
}
