package io.gangway.internal.memory;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * A heap buffer that hides its array: a read-only one, or a typed view of bytes. Copying through
 * the buffer also puts its byte order right.
 */
public final class BufferMemory extends Memory {
  /** Wraps the buffer's remaining elements, which have this size. */
  public BufferMemory(Buffer buffer, int elementBytes) {
    super(buffer.slice(), elementBytes);
  }

  @Override
  void copyInView(boolean toBlock, long offset, Block block, int at, int bytes) {
    Buffer mine = ((Buffer) owner()).slice((int) (offset >> shift), bytes >> shift);
    Buffer staged = viewLikeMine(block).slice(at >> shift, bytes >> shift);
    Buffer from = toBlock ? mine : staged;
    Buffer to = toBlock ? staged : mine;
    if (to instanceof ByteBuffer target) {
      target.put((ByteBuffer) from);
    } else if (to instanceof CharBuffer target) {
      target.put((CharBuffer) from);
    } else if (to instanceof ShortBuffer target) {
      target.put((ShortBuffer) from);
    } else if (to instanceof IntBuffer target) {
      target.put((IntBuffer) from);
    } else if (to instanceof LongBuffer target) {
      target.put((LongBuffer) from);
    } else if (to instanceof FloatBuffer target) {
      target.put((FloatBuffer) from);
    } else {
      ((DoubleBuffer) to).put((DoubleBuffer) from);
    }
  }

  private Buffer viewLikeMine(Block block) {
    return switch (granularity()) {
      case Byte.BYTES -> block.bytes;
      case Short.BYTES -> owner() instanceof CharBuffer ? block.chars : block.shorts;
      case Integer.BYTES -> owner() instanceof IntBuffer ? block.ints : block.floats;
      default -> owner() instanceof LongBuffer ? block.longs : block.doubles;
    };
  }
}
