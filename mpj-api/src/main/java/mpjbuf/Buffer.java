package mpjbuf;

import java.util.Arrays;

/** What {@code Pack} fills, {@code Unpack} reads and {@code MPI.PACKED} sends whole. */
public class Buffer {
  private final RawBuffer raw;
  private byte[] bytes = {};
  private int size;

  /** An empty buffer, which grows past this capacity if need be. */
  public Buffer(int capacity) {
    this(BufferFactory.create(capacity), 0, capacity);
  }

  /** The same, in the form that MPJ Express needs. */
  public Buffer(RawBuffer raw, int offset, int capacity) {
    this.raw = raw;
  }

  /** What the constructor was given. */
  public RawBuffer getStaticBuffer() {
    return raw;
  }

  /** How many bytes it holds. */
  public int getSize() {
    return size;
  }

  /** Empties it. */
  public void clear() {
    size = 0;
  }

  /** Does nothing, since a buffer can be read at any time. */
  public void commit() {}

  /** Empties it. */
  public void free() {
    clear();
  }

  /** A copy of some of its bytes. MPJ Express lacks this method. */
  public byte[] get(int position, int length) {
    if (position < 0 || length < 0 || length > size - position) {
      throw new IndexOutOfBoundsException(
          "the buffer holds " + size + " bytes, and not " + length + " from " + position + " on");
    }
    return Arrays.copyOfRange(bytes, position, position + length);
  }

  /** Makes it end with these bytes, at this position. MPJ Express lacks this method. */
  public void put(int position, byte[] more) {
    size = Math.addExact(position, more.length);
    bytes = size <= bytes.length ? bytes : Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
    System.arraycopy(more, 0, bytes, position, more.length);
  }
}
