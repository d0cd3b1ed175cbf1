package io.gangway.mpj;

import io.gangway.Data;
import java.lang.reflect.Array;
import java.util.Locale;
import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;

/** A call's buffer, offset, count and type, once they have been checked. */
public final class Items {
  /** An array, or a buffer of packed data. */
  final Object array;

  final int offset;
  final int count;
  final Layout layout;

  /** The elements of all items, without the gaps. */
  final int elements;

  /** The items as they lie, if they are primitive and have no gaps. */
  final @Nullable Data view;

  private Items(Object array, int offset, int count, Layout layout) {
    this.array = array;
    this.offset = offset;
    this.count = count;
    this.layout = layout;
    elements = Math.multiplyExact(count, layout.size);
    if (sizesItself() || !(layout.dense || elements == 0)) {
      view = null;
    } else {
      view = elements == 0 ? Data.empty() : layout.element.data(array).slice(offset, elements);
    }
  }

  /** Items that must all lie in the buffer. */
  public static Items of(@Nullable Object buffer, int offset, int count, Layout layout) {
    if (count < 0) {
      throw new IllegalArgumentException("the count is " + count);
    } else if (buffer instanceof Buffer && layout.element == Element.PACKED) {
      return new Items(buffer, 0, count, layout);
    } else if (count == 0 || layout.size == 0) {
      // Programs pass anything as the buffer of an empty message.
      return new Items(
          layout.element == Element.OBJECT ? new Object[0] : new byte[0], 0, 0, layout);
    }
    Object array = require(buffer, layout);
    int length = Array.getLength(array);
    if (offset + layout.first(count) < 0 || offset + layout.end(count) > length) {
      throw new IllegalArgumentException(
          "%d items from offset %d reach outside the array of %d elements"
              .formatted(count, offset, length));
    }
    return new Items(array, offset, count, layout);
  }

  /** Room for a message. MPJ Express lets its count exceed the array, if the message fits. */
  public static Items room(@Nullable Object buffer, int offset, int count, Layout layout) {
    int fitting = count;
    if (count > 0 && layout.extent() > 0 && !(buffer instanceof Buffer) && layout.size > 0) {
      long spare = Array.getLength(require(buffer, layout)) - offset - layout.end(1);
      fitting = (int) Math.max(0, Math.min(count, Math.floorDiv(spare, layout.extent()) + 1));
    }
    return of(buffer, offset, fitting, layout);
  }

  private static Object require(@Nullable Object buffer, Layout layout) {
    if (buffer == null || !layout.element.holds(buffer)) {
      String name = layout.element.name();
      String given = buffer == null ? "null" : "a " + buffer.getClass().getTypeName();
      String wanted = layout.element == Element.OBJECT ? "objects" : name.toLowerCase(Locale.ROOT);
      throw new IllegalArgumentException(
          "the buffer is " + given + ", but MPI." + name + " needs an array of " + wanted);
    }
    return buffer;
  }

  @SuppressWarnings("ReferenceEquality") // The question is whether it is the same array.
  boolean is(@Nullable Object buffer, int from, int items, Layout type) {
    return array == buffer && offset == from && count == items && layout == type;
  }

  /** Whether only the sender knows how many bytes these are. */
  boolean sizesItself() {
    return layout.element == Element.OBJECT || array instanceof Buffer;
  }

  long bytes() {
    return (long) elements * layout.element.bytes;
  }

  /** A new array like this one's, of so many elements. */
  Object newArray(int length) {
    return Array.newInstance(array.getClass().componentType(), length);
  }

  /** The elements in a new array, in the order of the message. */
  Object gather() {
    Object flat = newArray(elements);
    copy(flat, elements, true);
    return flat;
  }

  /** Takes over an array's first elements. */
  void scatter(Object flat, int length) {
    if (length > elements) {
      throw new IllegalArgumentException(
          "a message of " + length + " elements does not fit a receive of " + elements);
    }
    try {
      copy(flat, length, false);
    } catch (ArrayStoreException e) {
      throw new IllegalArgumentException(
          "what was sent cannot be stored in a " + array.getClass().getTypeName(), e);
    }
  }

  private void copy(Object flat, int length, boolean toFlat) {
    int[] runs = layout.dense ? new int[] {0, length} : layout.runs;
    for (int done = 0, item = offset; done < length; item += layout.extent()) {
      for (int i = 0; i < runs.length && done < length; i += 2) {
        int piece = Math.min(runs[i + 1], length - done);
        if (toFlat) {
          System.arraycopy(array, item + runs[i], flat, done, piece);
        } else {
          System.arraycopy(flat, done, array, item + runs[i], piece);
        }
        done += piece;
      }
    }
  }

  /** Primitive items as one run: where they lie, or else as a copy. */
  Data flat() {
    return view != null ? view : layout.element.data(gather());
  }

  /** The same items in an array of their own, from offset 0 unless the type reaches below that. */
  Items copy() {
    int first = (int) Math.min(0, layout.first(count));
    int length = (int) layout.end(count) - first;
    Object copy = newArray(length);
    System.arraycopy(array, offset + first, copy, 0, length);
    return new Items(copy, -first, count, layout);
  }

  /** Hands the elements over within this process. Objects are shared, as in MPJ Express. */
  void copyTo(Items target) {
    if (array instanceof Buffer) {
      Packing.unpackSized(Packing.pack(this), 0, target);
    } else if (elements > 0) {
      target.scatter(gather(), elements);
    }
  }

  /** So many items from the given one on. */
  Items part(long first, int items) {
    return of(array, Math.toIntExact(offset + first * layout.extent()), items, layout);
  }
}
