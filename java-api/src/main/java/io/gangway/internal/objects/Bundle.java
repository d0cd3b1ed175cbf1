package io.gangway.internal.objects;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.collectives.BlockTable;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayKind;
import io.gangway.internal.types.Span;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One side of a collective that sizes itself: primitive arrays, one after the other in native
 * memory. Each has a header, which travels first: its {@link ArrayKind} in the top byte and its
 * size in bytes below. The arrays travel as bytes, so ranks that disagree on their type still agree
 * on the counts, and find out safely.
 */
final class Bundle extends Parcel {
  private static final int KIND_SHIFT = 56;
  private static final long SIZE_MASK = (1L << KIND_SHIFT) - 1;

  /** The kind of a part whose sender failed, and sent the reason as text instead. */
  private static final long FAILED = 0x7f;

  private static final int LONGEST_REASON = 4096;
  private static final List<ArrayKind> KINDS = List.of(ArrayKind.values());

  /** A part that writes its bytes straight into the bundle. */
  record Encoder(long bytes, Consumer<ByteBuffer> writer) {}

  final long[] headers;
  final BlockTable blocks;

  /** Room for the parts that these headers announce. */
  Bundle(String operation, long... headers) {
    this(operation, headers, layOut(headers), headers.length - 1);
  }

  private Bundle(String operation, long[] headers, BlockTable blocks, int last) {
    super(operation, last < 0 ? 0 : blocks.displacement(last) + blocks.count(last));
    this.headers = headers;
    this.blocks = blocks;
  }

  /** Where the announced parts lie, in bytes. Parts of one kind have no gaps between them. */
  static BlockTable layOut(long[] headers) {
    long[] sizes = new long[headers.length];
    long[] starts = new long[headers.length];
    long end = 0;
    for (int i = 0; i < headers.length; i++) {
      int alignment = kindOf(headers[i]).elementBytes;
      sizes[i] = headers[i] & SIZE_MASK;
      starts[i] = (end + alignment - 1) / alignment * alignment;
      end = starts[i] + sizes[i];
    }
    return BlockTable.of(sizes, starts);
  }

  /** A copy of the parts, each of which is a primitive array or an {@link Encoder}. */
  static Bundle of(String operation, List<Object> parts) {
    long[] headers = new long[parts.size()];
    Span[] arrays = new Span[headers.length];
    for (int i = 0; i < headers.length; i++) {
      if (parts.get(i) instanceof Encoder encoder) {
        headers[i] = encoder.bytes();
      } else {
        ArrayKind kind = ArrayKind.ofArray(operation, parts.get(i));
        arrays[i] = kind.span(parts.get(i));
        headers[i] = ((long) kind.ordinal() << KIND_SHIFT) | arrays[i].bytes;
      }
    }
    Bundle bundle = new Bundle(operation, headers);
    try {
      for (int i = 0; i < headers.length; i++) {
        if (parts.get(i) instanceof Encoder encoder) {
          encoder.writer().accept(bundle.buffer(i));
        } else {
          bundle.copy(true, i, arrays[i]);
        }
      }
      return bundle;
    } catch (RuntimeException | Error e) {
      bundle.close();
      throw e;
    }
  }

  /** Parts that make their receivers throw. */
  static Bundle ofFailure(String operation, int parts, Throwable failure) {
    String reason = failure instanceof MpiException known ? known.reason() : failure.toString();
    String cut = reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
    Bundle bundle = of(operation, Collections.nCopies(parts, cut.getBytes(StandardCharsets.UTF_8)));
    Arrays.setAll(bundle.headers, i -> bundle.headers[i] | (FAILED << KIND_SHIFT));
    return bundle;
  }

  Span part(int index) {
    return data.slice(blocks.displacement(index), blocks.count(index));
  }

  /** The value of a part that came from the given rank. */
  <T extends @Nullable Object> T unpack(int index, int source, ValueFormat<T> format) {
    if (headers[index] >>> KIND_SHIFT >= KINDS.size()) {
      String reason = ValueFormat.text((byte[]) array(index));
      throw Errors.refuse(
          operation, ErrorClass.OTHER, "rank " + source + " has no part to give: " + reason);
    }
    format.admit(source, kindOf(headers[index]), blocks.count(index));
    return format.unpack(source, this, index);
  }

  /** A view of a part, which must not be used once this is closed. */
  ByteBuffer buffer(int index) {
    return buffer(blocks.displacement(index), blocks.count(index));
  }

  Object array(int index) {
    ArrayKind kind = kindOf(headers[index]);
    Object array = kind.allocate(operation, blocks.count(index));
    copy(false, index, kind.span(array));
    return array;
  }

  private static ArrayKind kindOf(long header) {
    int code = (int) (header >>> KIND_SHIFT);
    return code < KINDS.size() ? KINDS.get(code) : ArrayKind.BYTE;
  }

  private void copy(boolean in, int index, Span array) {
    array.memory.copy(in, 0, block, blocks.displacement(index), array.bytes);
  }
}
