package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A datatype that describes a whole message as one item: strided native memory, or more items than
 * an {@code int} can count. The other side needs no such type, since the elements are the same.
 * Recent ones are kept, because making one costs about as much as a message. Hold the gate.
 */
public final class WireType extends Handle {
  private static final int KEPT = 256;

  private record Shape(TypeHandle item, long count, long blockLength, long stride) {
    int make(long handle, long out) {
      return stride == 0
          ? WireTypeCalls.repeated(count, handle, item.lowerBound(), item.extent(), out)
          : WireTypeCalls.strided(
              (int) (count / blockLength), (int) blockLength, stride * item.extent(), handle, out);
    }
  }

  private static final Map<Shape, WireType> RECENT = new LinkedHashMap<>(16, 0.75f, true);

  private WireType(long handle) {
    super(ErrorClass.TYPE);
    this.handle = handle;
  }

  /** Whether a point-to-point call can describe the data's gaps, and so need not stage it. */
  public static boolean describesStrides(Span data) {
    return data.stride != 0
        && data.memory instanceof NativeMemory
        && data.count <= Integer.MAX_VALUE;
  }

  /** The handle for the data in a point-to-point call. */
  public static long of(Span data, String operation) {
    long item = data.type.live(operation);
    return data.count > Integer.MAX_VALUE || describesStrides(data) ? whole(data, operation) : item;
  }

  /** The object whose handle {@link #of} has just returned, for a caller that must retain it. */
  public static Handle behind(Span data) {
    return data.count > Integer.MAX_VALUE || describesStrides(data)
        ? Objects.requireNonNull(data.wireType)
        : data.type;
  }

  /** The type of {@code count} consecutive items. Retain it to use it outside the gate. */
  public static WireType repeated(TypeHandle item, long count, String operation) {
    return find(new Shape(item, count, 0, 0), operation);
  }

  private static long whole(Span data, String operation) {
    WireType type = data.wireType;
    if (type == null || type.isClosed()) {
      type =
          describesStrides(data)
              ? find(new Shape(data.type, data.count, data.blockLength, data.stride), operation)
              : repeated(data.type, data.count, operation);
      data.wireType = type;
    }
    return type.handle;
  }

  private static WireType find(Shape shape, String operation) {
    WireType type = RECENT.get(shape);
    if (type == null) {
      if (RECENT.size() == KEPT) {
        RECENT.remove(RECENT.keySet().iterator().next()).closeHandle(operation);
      }
      try (Call call = Call.open(operation)) {
        type = new WireType(call.ask(out -> shape.make(shape.item.live(call), out)).asLong());
      }
      RECENT.put(shape, type);
    }
    return type;
  }

  /** Frees every type that Gangway has made, since some libraries list leaks as they finish. */
  public static void closeAll() {
    List<Handle> open = new ArrayList<>(RECENT.values());
    open.addAll(DerivedTypes.OPEN);
    open.forEach(type -> type.closeHandle("MPI_Finalize"));
    RECENT.clear();
    JavaReduction.closeAll();
  }

  @Override
  public int freeHandle() {
    return WireTypeCalls.free(handle);
  }

  /** The count as an {@code int}, for a function that has no large form. */
  public static int narrow(String operation, long count) {
    if (count != (int) count) {
      throw tooLarge(operation, "a count or displacement of " + Math.abs(count) + " items");
    }
    return (int) count;
  }

  public static MpiException tooLarge(String operation, String what) {
    return Errors.refuse(
        operation,
        ErrorClass.COUNT,
        what + " needs the large counts of MPI 4.0, which " + Vendor.load() + " lacks");
  }
}
