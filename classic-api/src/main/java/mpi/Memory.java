package mpi;

import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.Buffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns this package's (buffer, count, type) arguments into {@link Data}. A buffer's position and
 * limit play no part.
 */
final class Memory {
  private Memory() {}

  static Data of(@Nullable Object buffer, long count, Datatype type) {
    if (buffer != null && count != 0 && !type.reachesBack) {
      return DataCache.items(buffer, type.live(), count);
    }
    return at(buffer, 0, count, type);
  }

  /** Items that start some bytes into the buffer. */
  static Data at(@Nullable Object buffer, long byteOffset, long count, Datatype type) {
    io.gangway.Datatype item = type.live();
    if (count == 0 || (buffer == null && item.size() == 0)) {
      return Data.empty().as(item, count);
    }
    if (buffer instanceof Buffer slice && (type.reachesBack || byteOffset < 0)) {
      Data all = upToEndOf(slice);
      return all.at(all.byteSize() - whole(slice).byteSize() + byteOffset, item, count);
    }
    return whole(buffer).at(byteOffset, item, count);
  }

  /** Negative displacements reach from a slice back into the memory before it. */
  private static Data upToEndOf(Buffer slice) {
    if (slice.hasArray()) {
      return whole(slice.array()).slice(0, (long) slice.arrayOffset() + slice.capacity());
    }
    return slice.isDirect() ? Allocations.upToEndOf(slice) : whole(slice);
  }

  /**
   * Like {@link #of}, for data that is only read. Its type may be narrower than an array's
   * elements.
   */
  static Data outgoing(@Nullable Object buffer, int count, Datatype type) {
    return splitsElements(buffer, count, type)
        ? nativeCopy(buffer, count, type).as(type.live(), count)
        : of(buffer, count, type);
  }

  /**
   * Makes a blocking call that writes the data. Its type may be narrower than an array's elements.
   */
  static <R> R incoming(@Nullable Object buffer, int count, Datatype type, Function<Data, R> call) {
    if (!splitsElements(buffer, count, type)) {
      return call.apply(of(buffer, count, type));
    }
    Data copy = nativeCopy(buffer, count, type);
    R result = call.apply(copy.as(type.live(), count));
    copy.copyTo(whole(buffer));
    return result;
  }

  /** The count of a message to or from {@code peer}; {@link MPI#PROC_NULL} needs no buffer. */
  static int countFor(int peer, int count) {
    return peer == MPI.PROC_NULL ? Math.min(count, 0) : count;
  }

  /** The data of a message that outlasts its call. */
  static Data pending(@Nullable Object buffer, int count, Datatype type, int peer) {
    return of(buffer instanceof Buffer nio ? direct(nio) : buffer, countFor(peer, count), type);
  }

  /** The API copies only whole elements of an array, so it refuses an int[] as bytes. */
  private static boolean splitsElements(@Nullable Object buffer, int count, Datatype type) {
    return !(buffer instanceof Buffer)
        && type.live().size() < elementBytes(buffer)
        && type.live().isPredefined()
        && count > 0;
  }

  private static int elementBytes(@Nullable Object array) {
    if (array instanceof int[] || array instanceof float[]) {
      return Integer.BYTES;
    }
    if (array instanceof long[] || array instanceof double[]) {
      return Long.BYTES;
    }
    return array instanceof short[] || array instanceof char[] ? Short.BYTES : Byte.BYTES;
  }

  private static Data nativeCopy(@Nullable Object array, int count, Datatype type) {
    Data all = whole(array);
    long width = all.type().size();
    Data covered = all.slice(0, (count * type.live().extent() + width - 1) / width);
    Data copy = Data.allocate(all.type(), covered.count());
    covered.copyTo(copy);
    return copy;
  }

  /** Keeps the rule that only direct buffers serve calls that outlast their return. */
  static @Nullable Buffer direct(@Nullable Buffer buffer) {
    if (buffer != null && !buffer.isDirect()) {
      throw new IllegalArgumentException("The buffer must be direct.");
    }
    return buffer;
  }

  static Data whole(@Nullable Object buffer) {
    if (buffer instanceof double[] array) {
      return Data.of(array);
    } else if (buffer instanceof int[] array) {
      return Data.of(array);
    } else if (buffer instanceof byte[] array) {
      return Data.of(array);
    } else if (buffer instanceof Buffer nio) {
      return Data.of(nio.duplicate().clear());
    } else if (buffer instanceof long[] array) {
      return Data.of(array);
    } else if (buffer instanceof float[] array) {
      return Data.of(array);
    } else if (buffer instanceof char[] array) {
      return Data.of(array);
    } else if (buffer instanceof short[] array) {
      return Data.of(array);
    } else if (buffer instanceof boolean[] array) {
      return Data.of(array);
    }
    String given = buffer == null ? "null" : "a " + buffer.getClass().getSimpleName();
    throw new MpiException(
        "The buffer",
        ErrorClass.BUFFER,
        "it must be an array of primitives or a java.nio.Buffer, not " + given);
  }
}
