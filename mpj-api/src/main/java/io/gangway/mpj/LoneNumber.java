package io.gangway.mpj;

import io.gangway.Buffers;
import io.gangway.Data;
import io.gangway.Datatype;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Native room for a blocking message of one number, which spares it the description of its array.
 * Programs send counts, flags and sums so, and often make a new array for each. The room belongs to
 * the first thread that asks for it.
 */
final class LoneNumber {
  private static final Thread OWNER = Thread.currentThread();
  private static final ByteBuffer ROOM = Buffers.bytes(Long.BYTES);
  private static final Data DOUBLE = Data.of(ROOM, Datatype.DOUBLE);
  private static final Data LONG = Data.of(ROOM, Datatype.LONG);
  private static final Data INT = Data.of(ROOM, Datatype.INT).slice(0, 1);

  private LoneNumber() {}

  /** The room, if these are valid arguments for one number that it can hold for this thread. */
  static @Nullable Data roomFor(@Nullable Object buffer, int offset, int count, Layout layout) {
    if (count != 1 || offset < 0 || !layout.single || !OWNER.equals(Thread.currentThread())) {
      return null;
    } else if (buffer instanceof double[] values) {
      return layout.element == Element.DOUBLE && offset < values.length ? DOUBLE : null;
    } else if (buffer instanceof int[] values) {
      return layout.element == Element.INT && offset < values.length ? INT : null;
    } else if (buffer instanceof long[] values) {
      return layout.element == Element.LONG && offset < values.length ? LONG : null;
    }
    return null;
  }

  /** Fills the room that {@link #roomFor} has given for the buffer. */
  static void load(@Nullable Object buffer, int offset) {
    if (buffer instanceof double[] values) {
      ROOM.putDouble(0, values[offset]);
    } else if (buffer instanceof int[] values) {
      ROOM.putInt(0, values[offset]);
    } else if (buffer instanceof long[] values) {
      ROOM.putLong(0, values[offset]);
    }
  }

  /** The reverse of {@link #load}. */
  static void store(@Nullable Object buffer, int offset) {
    if (buffer instanceof double[] values) {
      values[offset] = ROOM.getDouble(0);
    } else if (buffer instanceof int[] values) {
      values[offset] = ROOM.getInt(0);
    } else if (buffer instanceof long[] values) {
      values[offset] = ROOM.getLong(0);
    }
  }
}
