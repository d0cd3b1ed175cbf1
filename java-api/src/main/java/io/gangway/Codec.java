package io.gangway;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into the bytes of a message, and back. Several threads may use a codec at once. It
 * never runs inside MPI or on the progress engine's thread, so it may take its time.
 */
public interface Codec {
  /** The size limit of a codec that states no other: 256 MiB. */
  int DEFAULT_MAX_BYTES = 256 << 20;

  /** Writes one object. The stream throws once it is given more than {@link #maxBytes}. */
  void encode(@Nullable Object value, OutputStream out) throws IOException;

  /** Reads the one object that the stream holds. */
  @Nullable Object decode(InputStream in) throws IOException, ClassNotFoundException;

  /** The size of the largest object that may be sent or received, once encoded. */
  default int maxBytes() {
    return DEFAULT_MAX_BYTES;
  }
}
