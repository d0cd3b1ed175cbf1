package io.gangway.analysis.otf2;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing run of bytes in OTF2's little-endian encodings. */
final class Fields {
  /** In place of a number or a reference: there is none. */
  static final int UNDEFINED = -1;

  private static final int ESCAPE = 0xff;

  private byte[] bytes = new byte[32];
  private int size;

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  Fields clear() {
    size = 0;
    return this;
  }

  Fields octet(int value) {
    return fixed(value, 1);
  }

  Fields fixed(long value, int width) {
    reserve(width);
    for (int shift = 0; shift < width * Byte.SIZE; shift += Byte.SIZE) {
      bytes[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  /** Appends an unsigned number as its width in bytes and then those bytes. */
  Fields number(long value) {
    int width = Long.BYTES - Long.numberOfLeadingZeros(value) / Byte.SIZE;
    return value == UNDEFINED ? octet(ESCAPE) : octet(width).fixed(value, width);
  }

  /** Appends a C string, which a NUL in the text would otherwise end early. */
  Fields text(String text) {
    byte[] encoded = text.replace('\0', '?').getBytes(StandardCharsets.UTF_8);
    return append(encoded, encoded.length).octet(0);
  }

  /** Appends a record that states its length, as all but the shortest kinds do. */
  Fields record(int type, Fields body) {
    octet(type).octet(Math.min(body.size, ESCAPE));
    if (body.size >= ESCAPE) {
      fixed(body.size, Long.BYTES);
    }
    return append(body.bytes, body.size);
  }

  Fields append(byte[] more, int length) {
    reserve(length);
    System.arraycopy(more, 0, bytes, size, length);
    size += length;
    return this;
  }

  private void reserve(int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + length));
    }
  }
}
