package io.gangway.analysis.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Memory for tables: the heap up to a budget, then a temporary file that has no name. */
public final class Scratch implements AutoCloseable {
  private static final int SLAB_BYTES = 64 << 20;

  private long heapLeft;
  private @Nullable FileChannel file;
  private ByteBuffer slab = ByteBuffer.allocate(0);

  /** Creates scratch memory that takes at most {@code heapBytes} of the heap. */
  public Scratch(long heapBytes) {
    heapLeft = heapBytes;
  }

  /** Takes this much less of the heap, which something else is using. */
  public void leave(long bytes) {
    heapLeft -= bytes;
  }

  LongBuffer allocate(int words) {
    int bytes = words * Long.BYTES;
    if (bytes <= heapLeft) {
      heapLeft -= bytes;
      return LongBuffer.allocate(words);
    }
    if (slab.remaining() < bytes) {
      slab = nextSlab();
    }
    ByteBuffer chunk = slab.slice(slab.position(), bytes);
    slab.position(slab.position() + bytes);
    return chunk.order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  private ByteBuffer nextSlab() {
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("gangway-explain", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      // Written before it is mapped: a store to a hole on a full disk is a fatal signal.
      long start = file.size();
      ByteBuffer zeros = ByteBuffer.allocate(1 << 20);
      for (long at = start; at < start + SLAB_BYTES; ) {
        at += file.write(zeros.clear(), at);
      }
      return file.map(FileChannel.MapMode.READ_WRITE, start, SLAB_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "this trace does not fit the heap, and "
              + System.getProperty("java.io.tmpdir")
              + " cannot take the rest ("
              + e.getMessage()
              + "); raise -Xmx or set java.io.tmpdir",
          e);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
