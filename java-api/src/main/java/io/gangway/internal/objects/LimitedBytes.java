package io.gangway.internal.objects;

import io.gangway.internal.types.ArrayKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Stops a codec as soon as it passes the limit, and remembers that in case the codec goes on. */
final class LimitedBytes extends OutputStream {
  boolean overflowed;

  private final int limit;
  private byte[] bytes = new byte[256];
  private int size;

  LimitedBytes(int limit) {
    this.limit = Math.min(limit, ArrayKind.MAX_LENGTH);
  }

  int size() {
    return size;
  }

  /** What has been written so far. It is no copy. */
  ByteBuffer view() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  @Override
  public void write(int value) throws IOException {
    makeRoom(1);
    bytes[size++] = (byte) value;
  }

  @Override
  public void write(byte[] values, int start, int length) throws IOException {
    makeRoom(length);
    System.arraycopy(values, start, bytes, size, length);
    size += length;
  }

  private void makeRoom(int length) throws IOException {
    if (length > limit - size) {
      overflowed = true;
      throw new IOException("more than " + limit + " bytes");
    }
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length, (int) Math.min(2L * size, limit)));
    }
  }
}
