package io.gangway.internal.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;

/**
 * The bytes of those lines that begin in one of a file's equal parts. In UTF-8 no character
 * contains the byte of a line break, so the cut is found without decoding.
 */
final class Share extends InputStream {
  private static final ByteBuffer BYTE_ORDER_MARK = ByteBuffer.wrap(new byte[] {-17, -69, -65});

  private final SeekableByteChannel file;
  private long left;

  /** Closing this closes the file. */
  Share(SeekableByteChannel file, long size, int part, int parts) throws IOException {
    this.file = file;
    ByteBuffer head = ByteBuffer.allocate(BYTE_ORDER_MARK.capacity());
    file.position(0).read(head);
    long first = head.flip().equals(BYTE_ORDER_MARK) ? head.limit() : 0;
    long from = first + cut(size - first, part, parts);
    long to = first + cut(size - first, part + 1, parts);
    long start = from == first ? from : lineStart(from, to);
    left = start < to ? lineStart(to, size) - start : 0;
    file.position(start);
  }

  private static long cut(long bytes, int part, int parts) {
    return bytes / parts * part + Math.min(part, bytes % parts);
  }

  /** The first offset from this one on at which a line begins, or else the limit. */
  private long lineStart(long offset, long limit) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(1 << 16).flip();
    file.position(offset - 1);
    byte before = 0;
    for (long at = offset - 1; at < limit; at++) {
      if (!bytes.hasRemaining()) {
        fill(bytes.clear());
        bytes.flip();
      }
      byte here = bytes.get();
      if (before == '\n' || (before == '\r' && here != '\n')) {
        return at;
      }
      before = here;
    }
    return limit;
  }

  private int fill(ByteBuffer room) throws IOException {
    int count = file.read(room);
    if (count < 0) {
      throw new IOException("the file has become shorter");
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] room, int offset, int length) throws IOException {
    if (left == 0) {
      return -1;
    }
    int count = fill(ByteBuffer.wrap(room, offset, (int) Math.min(length, left)));
    left -= count;
    return count;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
