package mpjbuf;

/** Makes what a {@link Buffer}'s constructor takes. */
public final class BufferFactory {
  private BufferFactory() {}

  /** Allocates nothing, since a buffer grows as it is filled. */
  public static RawBuffer create(int size) {
    return () -> size;
  }

  /** Does nothing, since the collector frees buffers. */
  public static void destroy(RawBuffer buffer) {}
}
