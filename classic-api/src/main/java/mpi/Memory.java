package mpi;

import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Turns this package's (buffer, count, type) arguments into {@link Data}. A buffer's position and
 * limit play no part.
 */
final class Memory {
  private Memory() {}

  static Data of(@Nullable Object buffer, long count, Datatype type) {
    if (buffer instanceof Buffer nio && nio.isDirect()) {
      return DirectBuffers.items(nio, type.live(), count);
    }
    return at(buffer, 0, count, type);
  }

  /** Items that start some bytes into the buffer. */
  static Data at(@Nullable Object buffer, long byteOffset, long count, Datatype type) {
    io.gangway.Datatype item = type.live();
    if (count == 0 || (buffer == null && item.size() == 0)) {
      return Data.empty().as(item, count);
    }
    if (buffer instanceof Buffer slice && slice.hasArray()) {
      // A type with negative displacements reaches from a slice back into the array before it.
      Data array = whole(slice.array()).slice(0, slice.arrayOffset() + slice.capacity());
      return array.at(slice.arrayOffset() * array.type().size() + byteOffset, item, count);
    }
    return whole(buffer).at(byteOffset, item, count);
  }

  /**
   * Like {@link #of}, for data that is only moved. Its type may then be narrower than the array's
   * elements.
   */
  static Data moved(@Nullable Object buffer, int count, Datatype type) {
    if (buffer instanceof Buffer || count <= 0) {
      return of(buffer, count, type);
    }
    Data array = whole(buffer);
    io.gangway.Datatype item = type.live();
    long width = array.type().size();
    if (item.size() < width && item.isPredefined() && count * item.size() % width == 0) {
      return array.slice(0, count * item.size() / width);
    }
    return array.as(item, count);
  }

  /** The data of a message to or from {@code peer}; {@link MPI#PROC_NULL} needs no buffer. */
  static Data message(@Nullable Object buffer, int count, Datatype type, int peer) {
    return moved(buffer, peer == MPI.PROC_NULL ? Math.min(count, 0) : count, type);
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
      return nio.isDirect() ? DirectBuffers.whole(nio) : Data.of(nio.duplicate().clear());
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
