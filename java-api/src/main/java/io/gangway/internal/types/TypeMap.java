package io.gangway.internal.types;

import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which bytes one item of a datatype covers, for bounds checks and for staging. It is a tree like
 * the constructors that made the type, so its size follows theirs and not that of the data.
 */
public final class TypeMap {
  /** Bounds every offset and size, so that a library can add a few without overflow. */
  public static final long LIMIT = 1L << 59;

  private static final Mirror MIRROR = new Mirror();

  /** {@code count} items of another map, the first at {@code offset}, {@code stride} apart. */
  public record Part(long offset, long count, long stride, TypeMap map) {}

  /** Takes runs of data in the order of the message. */
  public interface Runs {
    /** The {@code bytes} at {@code offset} in memory are at {@code position} in the message. */
    void run(long offset, long position, long bytes);
  }

  /** The bytes of data in an item. */
  final long size;

  /** The basic elements in an item. */
  final long elements;

  final long lowerBound;
  final long extent;

  /** The offsets of an item's first byte of data, and of the byte after its last. */
  public final long first;

  public final long end;

  /** A power of two that divides every offset and length, and the extent. */
  public final int granularity;

  /** Whether consecutive items are one run of bytes, in order. */
  public final boolean gapless;

  /** None of these is empty. A basic element has none. */
  public final List<Part> parts;

  /** A basic element's name, and otherwise empty. */
  final String basicName;

  /** Whether one item is one run of bytes, in order. */
  private final boolean solid;

  private final int innerGranularity;

  /** A basic element, made of numbers of {@code numberBytes} each. */
  TypeMap(String name, int bytes, int numberBytes) {
    size = bytes;
    elements = 1;
    lowerBound = 0;
    extent = bytes;
    first = 0;
    end = bytes;
    granularity = numberBytes;
    innerGranularity = numberBytes;
    gapless = true;
    solid = true;
    parts = List.of();
    basicName = name;
  }

  /**
   * The parts in sequence. Only the library knows how it pads, so it supplies the bounds.
   *
   * @throws ArithmeticException if an offset or size passes {@link #LIMIT}
   */
  TypeMap(List<Part> given, long lowerBound, long extent) {
    long bytes = 0;
    long count = 0;
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    long bits = Long.BYTES;
    boolean joined = true;
    List<Part> filled = new ArrayList<>();
    for (Part part : given) {
      TypeMap map = part.map;
      long reach = times(Math.max(0, part.count - 1), bounded(part.stride));
      long offset = bounded(part.offset);
      if (part.count > 0 && map.size > 0) {
        filled.add(part);
        joined &= map.solid && (part.count == 1 || part.stride == map.size);
        joined &= bytes == 0 || offset + map.first == high;
        bytes = bounded(bytes + times(part.count, map.size));
        count += part.count * map.elements;
        low = Math.min(low, bounded(offset + Math.min(0, reach) + map.first));
        high = Math.max(high, bounded(offset + Math.max(0, reach) + map.end));
        bits |= offset | (part.count > 1 ? part.stride : 0) | map.innerGranularity;
      }
    }
    this.size = bytes;
    this.elements = count;
    this.lowerBound = bounded(lowerBound);
    this.extent = bounded(extent);
    this.first = bytes == 0 ? 0 : low;
    this.end = bytes == 0 ? 0 : high;
    this.innerGranularity = (int) Long.lowestOneBit(bits);
    this.granularity = (int) Long.lowestOneBit(bits | extent);
    this.solid = joined;
    this.gapless = joined && extent == bytes;
    this.parts = List.copyOf(filled);
    this.basicName = "";
  }

  /** A map that serves only as a part of another, and so needs no bounds. */
  static TypeMap of(Part... parts) {
    return new TypeMap(List.of(parts), 0, 0);
  }

  /** {@code count} consecutive items of this map, from {@code offset}. */
  Part run(long offset, long count) {
    return new Part(offset, count, extent, this);
  }

  /** The product, unless it passes {@link #LIMIT}. */
  static long times(long a, long b) {
    return bounded(Math.multiplyExact(a, b));
  }

  private static long bounded(long bytes) {
    if (bytes > LIMIT || bytes < -LIMIT) {
      throw new ArithmeticException("too many bytes");
    }
    return bytes;
  }

  /** The lowest offset that {@code count} items touch. */
  public long lowest(long count) {
    return count == 0 || size == 0 ? 0 : first + Math.min(0, (count - 1) * extent);
  }

  /** The offset after the highest that {@code count} items touch. */
  public long highest(long count) {
    return count == 0 || size == 0 ? 0 : end + Math.max(0, (count - 1) * extent);
  }

  /** Reports where {@code bytes} of a message of consecutive items lie, after {@code skip}. */
  public void walk(long skip, long bytes, Runs runs) {
    if (bytes > 0) {
      walkItems(0, extent, skip, skip, bytes, runs);
    }
  }

  /**
   * Copies the first {@code bytes} of data in consecutive items, and nothing in their gaps. The
   * first item is at {@code offset} in the memory and at {@code at} in the block. Hold the gate.
   */
  void copy(boolean toBlock, Memory memory, long offset, Block block, long at, long bytes) {
    if (gapless) {
      memory.copy(toBlock, offset + first, block, at + first, bytes);
    } else {
      MIRROR.toBlock = toBlock;
      MIRROR.memory = memory;
      MIRROR.block = block;
      MIRROR.inMemory = offset;
      MIRROR.inBlock = at;
      walk(0, bytes, MIRROR);
      MIRROR.memory = null;
    }
  }

  /** What a lambda would capture, kept in one object so that staging allocates nothing. */
  private static final class Mirror implements Runs {
    private boolean toBlock;
    private @Nullable Memory memory;
    private @Nullable Block block;
    private long inMemory;
    private long inBlock;

    @Override
    public void run(long offset, long position, long bytes) {
      Objects.requireNonNull(memory)
          .copy(toBlock, inMemory + offset, Objects.requireNonNull(block), inBlock + offset, bytes);
    }
  }

  private void walkItems(long at, long stride, long skip, long position, long bytes, Runs runs) {
    if (solid && stride == size) {
      runs.run(at + first + skip, position, bytes);
      return;
    }
    long item = at + skip / size * stride;
    long inside = skip % size;
    for (long done = 0; done < bytes; item += stride, inside = 0) {
      long piece = Math.min(size - inside, bytes - done);
      if (solid) {
        runs.run(item + first + inside, position + done, piece);
      } else {
        walkParts(item, inside, position + done, piece, runs);
      }
      done += piece;
    }
  }

  private void walkParts(long at, long skip, long position, long bytes, Runs runs) {
    long inside = skip;
    long done = 0;
    for (int i = 0; done < bytes; i++) {
      Part part = parts.get(i);
      long piece = Math.min(part.count * part.map.size - inside, bytes - done);
      if (piece > 0) {
        part.map.walkItems(at + part.offset, part.stride, inside, position + done, piece, runs);
        done += piece;
      }
      inside = Math.max(0, -piece);
    }
  }

  /**
   * Converts a length of a message of these items from bytes to basic elements, or back. The result
   * is negative if the bytes end inside an element.
   */
  public long convert(long amount, boolean toElements) {
    long from = toElements ? size : elements;
    if (amount == 0 || from == 0) {
      return amount == 0 ? 0 : -1;
    }
    long result = Math.multiplyExact(amount / from, toElements ? elements : size);
    long rest = amount % from;
    for (int i = 0; i < parts.size() && rest > 0; i++) {
      Part part = parts.get(i);
      long piece = Math.min(rest, part.count * (toElements ? part.map.size : part.map.elements));
      long converted = part.map.convert(piece, toElements);
      if (converted < 0) {
        return -1;
      }
      result += converted;
      rest -= piece;
    }
    return rest == 0 ? result : -1;
  }
}
