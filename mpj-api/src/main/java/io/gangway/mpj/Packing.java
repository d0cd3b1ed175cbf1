package io.gangway.mpj;

import io.gangway.Codec;
import io.gangway.Data;
import io.gangway.JavaSerialization;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiFunction;
import mpjbuf.Buffer;

/** Turns items into bytes and back. Objects come after their length and their number. */
public final class Packing {
  private static final int HEAD = 2 * Integer.BYTES;

  /** MPJ Express limits neither the size nor the depth of what it sends. */
  private static final Codec OBJECTS =
      JavaSerialization.standard().withMaxDepth(Integer.MAX_VALUE).withMaxBytes(Channel.MOST_BYTES);

  private Packing() {}

  public static byte[] pack(Items items) {
    return pack(items, 0);
  }

  /** Leaves so many bytes free at the start. */
  static byte[] pack(Items items, int lead) {
    if (items.layout.element != Element.OBJECT && !(items.array instanceof Buffer)) {
      byte[] bytes = new byte[Math.toIntExact(lead + items.bytes())];
      items.flat().copyTo(Element.BYTE.data(bytes).slice(lead, items.bytes()));
      return bytes;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[lead + HEAD]);
    int elements = items.elements;
    if (items.array instanceof Buffer packed) {
      elements = packed.getSize();
      out.writeBytes(packed.get(0, elements));
    } else {
      write(Arrays.copyOf((Object[]) items.gather(), elements, Object[].class), out);
    }
    byte[] bytes = out.toByteArray();
    ByteBuffer.wrap(bytes).position(lead).putInt(bytes.length - lead - HEAD).putInt(elements);
    return bytes;
  }

  private static void write(Object[] objects, ByteArrayOutputStream out) {
    try {
      OBJECTS.encode(objects, out);
    } catch (NotSerializableException e) {
      throw new IllegalArgumentException(e.getMessage() + " is not Serializable", e);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot encode the objects: " + e, e);
    }
  }

  /** How many elements have been packed from this position on, by items that size themselves. */
  static int elementsAt(byte[] bytes, int position) {
    return ByteBuffer.wrap(bytes).getInt(position + Integer.BYTES);
  }

  /** Fills items that size themselves from the rest of the bytes. */
  static void unpackSized(byte[] bytes, int position, Items items) {
    int start = position + HEAD;
    if (bytes.length < start || ByteBuffer.wrap(bytes).getInt(position) != bytes.length - start) {
      throw new IllegalArgumentException("the message was not sent as MPI." + items.layout.element);
    }
    if (items.array instanceof Buffer packed) {
      packed.put(0, Arrays.copyOfRange(bytes, start, bytes.length));
      return;
    }
    try {
      Object read = OBJECTS.decode(new ByteArrayInputStream(bytes, start, bytes.length - start));
      Object[] objects = (Object[]) Objects.requireNonNull(read);
      items.scatter(objects, objects.length);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalArgumentException("cannot decode the objects: " + e, e);
    }
  }

  /**
   * Fills the items, and returns the position after them.
   *
   * @param source gives the bytes at a position, and of a length
   */
  public static int unpack(BiFunction<Integer, Integer, byte[]> source, int position, Items items) {
    if (items.sizesItself()) {
      int length = HEAD + ByteBuffer.wrap(source.apply(position, HEAD)).getInt();
      unpackSized(source.apply(position, length), 0, items);
      return position + length;
    }
    int length = Math.toIntExact(items.bytes());
    Data packed = Element.BYTE.data(source.apply(position, length));
    Object flat = items.newArray(items.elements);
    if (length > 0) {
      packed.copyTo(items.layout.element.data(flat));
    }
    items.scatter(flat, items.elements);
    return position + length;
  }
}
