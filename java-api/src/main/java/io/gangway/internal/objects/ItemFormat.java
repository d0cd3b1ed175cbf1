package io.gangway.internal.objects;

import io.gangway.ErrorClass;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayKind;
import java.lang.invoke.MethodHandle;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A list of items, which are records or rows, as a checksum of their {@link Shape}, their number,
 * and each item. It is written straight into native memory, and read from there. A class that
 * cannot travel is refused only on use, when a collective can tell the other ranks.
 */
final class ItemFormat<E> extends ValueFormat<List<E>> {
  private record Known(Shape shape, int checksum, String itemName) {}

  private static final ClassValue<Known> KNOWN =
      new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
          Shape shape = Shape.of(type);
          CRC32 checksum = new CRC32();
          checksum.update(shape.description().getBytes(StandardCharsets.UTF_8));
          return new Known(shape, (int) checksum.getValue(), "a " + type.getSimpleName());
        }
      };

  final Class<?> type;

  ItemFormat(String operation, Class<?> type) {
    super(operation, BYTES);
    this.type = type;
  }

  /** Throws if the class cannot travel. */
  void requireFit() {
    Known unused = known();
  }

  private Known known() {
    try {
      return KNOWN.get(type);
    } catch (Shape.Unfit e) {
      throw Errors.refuse(operation, ErrorClass.TYPE, String.valueOf(e.getMessage()));
    }
  }

  List<E> present(@Nullable List<E> items) {
    if (items == null) {
      throw Errors.refuse(
          operation, ErrorClass.BUFFER, "the list or array is null; an empty one sends nothing");
    }
    return items;
  }

  @Override
  Bundle.Encoder pack(@Nullable List<E> items) {
    Known known = known();
    Object[] values = present(items).toArray();
    long bytes;
    try {
      bytes = Integer.BYTES + Pieces.sizeOfAll(known.shape, known.itemName, values);
    } catch (Throwable e) {
      throw cannotEncode(e);
    }
    if (bytes > ArrayKind.MAX_LENGTH) {
      String reason = bytes + " bytes are too many for one rank's part, which holds up to 2 GiB";
      throw Errors.refuse(operation, ErrorClass.COUNT, reason);
    }
    return new Bundle.Encoder(bytes, out -> write(known, values, out));
  }

  private void write(Known known, Object[] values, ByteBuffer out) {
    try {
      Pieces.allTo(known.shape, known.itemName, out.putInt(known.checksum), values);
    } catch (Throwable e) {
      throw cannotEncode(e);
    }
  }

  private RuntimeException cannotEncode(Throwable cause) {
    return cause instanceof Shape.Unfit
        ? Errors.refuse(operation, ErrorClass.BUFFER, String.valueOf(cause.getMessage()))
        : Errors.unchecked(cause);
  }

  @Override
  List<E> unpack(int source, Bundle bundle, int index) {
    return read(source, bundle.buffer(index));
  }

  @SuppressWarnings("unchecked") // The shape is that of E.
  List<E> read(int source, ByteBuffer in) {
    Known known = known();
    if (in.remaining() < Integer.BYTES || in.getInt() != known.checksum) {
      String reason = "what rank %s sent is no list or array of %s";
      throw Errors.refuse(
          operation, ErrorClass.TYPE, reason.formatted(source, known.shape.description()));
    }
    try {
      int count = Pieces.lengthFrom(in, known.shape.leastBytes());
      MethodHandle reader = known.shape.reader();
      List<Object> items = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        items.add((Object) reader.invokeExact(in));
      }
      if (in.hasRemaining()) {
        throw new BufferUnderflowException();
      }
      return (List<E>) items;
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      String why = e instanceof BufferUnderflowException ? "its size is wrong" : e.toString();
      String what = "cannot decode the " + type.getSimpleName() + " data from rank " + source;
      throw Errors.refuse(operation, ErrorClass.CONVERSION, what + ": " + why, e);
    }
  }
}
