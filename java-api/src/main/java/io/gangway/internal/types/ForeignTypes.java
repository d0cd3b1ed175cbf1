package io.gangway.internal.types;

import io.gangway.ArrayOrder;
import io.gangway.ErrorClass;
import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.Constants;
import io.gangway.bridge.TypeContentsCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.SubarrayTypes.Deal;
import io.gangway.internal.types.SubarrayTypes.Spread;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Copies a datatype of native code's by repeating its constructors, since Gangway must know which
 * bytes a type covers.
 */
public final class ForeignTypes {
  // The words of an envelope.
  private static final int INTEGERS = 0;
  private static final int ADDRESSES = 1;
  private static final int LARGE_COUNTS = 2;
  private static final int TYPES = 3;
  private static final int COMBINER = 4;

  /** The names of C's and Fortran's own types, and Gangway's that one of each size equals. */
  private static final Map<String, List<TypeHandle>> EQUALS =
      Map.of(
          "(SIGNED_)?CHAR|CHARACTER|SHORT|INT|LONG(_LONG(_INT)?)?|AINT|OFFSET|COUNT|INTEGER\\d*",
          List.of(TypeHandle.INT8, TypeHandle.SHORT, TypeHandle.INT, TypeHandle.LONG),
          "UNSIGNED\\w*",
          List.of(TypeHandle.UINT8, TypeHandle.CHAR, TypeHandle.UINT32, TypeHandle.UINT64),
          "REAL\\d*|DOUBLE_PRECISION",
          List.of(TypeHandle.FLOAT, TypeHandle.DOUBLE),
          "\\w*COMPLEX\\d*",
          List.of(TypeHandle.FLOAT_COMPLEX, TypeHandle.DOUBLE_COMPLEX),
          "CXX_BOOL",
          List.of(TypeHandle.BOOLEAN));

  private ForeignTypes() {}

  /** A constant, or a new type with the same layout. */
  public static TypeHandle copy(Call call, long handle) {
    Block envelope = envelope(call, handle);
    int combiner = (int) envelope.longs.get(COMBINER);
    if (combiner < 0) {
      throw call.refuse(ErrorClass.TYPE, "Java has no counterpart of this type's constructor");
    }
    return combiner == Combiner.NAMED.ordinal()
        ? TypeHandle.predefined(handle).orElseGet(() -> equalOf(call, handle))
        : derived(call, handle, Combiner.values()[combiner], envelope);
  }

  /** Gives up a handle that a query returned. */
  public static void release(Call call, long handle) {
    if (envelope(call, handle).longs.get(COMBINER) > Combiner.NAMED.ordinal()) {
      call.check(WireTypeCalls.free(handle));
    }
  }

  private static Block envelope(Call call, long handle) {
    Block envelope = call.reserve((COMBINER + 1) * Long.BYTES);
    call.check(TypeContentsCalls.envelope(handle, envelope.address()));
    return envelope;
  }

  private static TypeHandle equalOf(Call call, long handle) {
    Block size = call.out();
    String name =
        call.askText(
            "MPI_MAX_OBJECT_NAME", out -> TypeContentsCalls.describe(handle, out, size.address()));
    return EQUALS.entrySet().stream()
        .filter(entry -> name.matches("MPI_(" + entry.getKey() + ")"))
        .flatMap(entry -> entry.getValue().stream())
        .filter(type -> type.size() == size.asInt())
        .findFirst()
        .orElseThrow(() -> call.refuse(ErrorClass.TYPE, "Java has no counterpart of " + name));
  }

  private static TypeHandle derived(Call call, long handle, Combiner combiner, Block envelope) {
    int[] counts = Arrays.stream(envelope.asLongs(COMBINER)).mapToInt(Math::toIntExact).toArray();
    Block[] arrays = new Block[counts.length];
    Arrays.setAll(arrays, i -> call.reserve(Math.multiplyExact(counts[i], Long.BYTES)));
    long[] at = Arrays.stream(arrays).mapToLong(Block::address).toArray();
    call.check(
        TypeContentsCalls.contents(
            handle, envelope.address(), at[INTEGERS], at[ADDRESSES], at[LARGE_COUNTS], at[TYPES]));
    long[] handles =
        Constants.HANDLE_BYTES == Long.BYTES
            ? arrays[TYPES].asLongs(counts[TYPES])
            : Arrays.stream(arrays[TYPES].asInts(counts[TYPES]))
                .mapToLong(Integer::toUnsignedLong)
                .toArray();
    List<TypeHandle> types = new ArrayList<>();
    try {
      Arrays.stream(handles).forEach(inner -> types.add(copy(call, inner)));
      return construct(combiner, arguments(combiner, counts, arrays), types);
    } catch (ArithmeticException e) {
      String function = TypeRecipe.function(combiner);
      throw call.refuse(ErrorClass.COUNT, "Gangway's " + function + " takes no count past an int");
    } finally {
      Arrays.stream(handles).forEach(inner -> release(call, inner));
      types.stream().filter(type -> !type.isPredefined()).forEach(TypeHandle::close);
    }
  }

  /** The numbers in the order of the constructor's parameters, whichever form of it was used. */
  private static LongBuffer arguments(Combiner combiner, int[] counts, Block[] arrays) {
    long[] integers = TypeRecipe.widen(arrays[INTEGERS].asInts(counts[INTEGERS]));
    int beforeLarge = combiner == Combiner.SUBARRAY ? 1 : combiner == Combiner.DARRAY ? 3 : 0;
    LongStream.Builder all = LongStream.builder();
    Arrays.stream(integers, 0, beforeLarge).forEach(all);
    Arrays.stream(arrays[LARGE_COUNTS].asLongs(counts[LARGE_COUNTS])).forEach(all);
    Arrays.stream(integers, beforeLarge, integers.length).forEach(all);
    Arrays.stream(arrays[ADDRESSES].asLongs(counts[ADDRESSES])).forEach(all);
    return LongBuffer.wrap(all.build().toArray());
  }

  private static TypeHandle construct(Combiner combiner, LongBuffer in, List<TypeHandle> types) {
    if (combiner == Combiner.STRUCT) {
      int blocks = next(in);
      return DerivedTypes.struct(ints(in, blocks), longs(in, blocks), types);
    }
    TypeHandle item = types.get(0);
    return switch (combiner) {
      case CONTIGUOUS -> DerivedTypes.contiguous(item, in.get());
      case VECTOR -> DerivedTypes.vector(combiner, item, next(in), next(in), next(in));
      case HVECTOR -> DerivedTypes.vector(combiner, item, next(in), next(in), in.get());
      case RESIZED -> DerivedTypes.resized(item, in.get(), in.get());
      case DARRAY -> distributed(item, in);
      case DUP -> DerivedTypes.duplicate(item);
      case SUBARRAY -> {
        int n = next(in);
        yield SubarrayTypes.subarray(item, ints(in, n), ints(in, n), ints(in, n), order(in));
      }
      default -> {
        int n = next(in);
        boolean eachHasLength = combiner == Combiner.INDEXED || combiner == Combiner.HINDEXED;
        yield DerivedTypes.indexed(combiner, item, ints(in, eachHasLength ? n : 1), longs(in, n));
      }
    };
  }

  private static TypeHandle distributed(TypeHandle item, LongBuffer in) {
    int rank = ints(in, 2)[1];
    int dimensions = next(in);
    int[] sizes = ints(in, dimensions);
    int[] kinds = ints(in, dimensions);
    int[] lengths = ints(in, dimensions);
    int[] grid = ints(in, dimensions);
    List<Spread> spreads = new ArrayList<>();
    for (int i = 0; i < dimensions; i++) {
      int length = lengths[i] == Constants.number("MPI_DISTRIBUTE_DFLT_DARG") ? 0 : lengths[i];
      if (kinds[i] == SubarrayTypes.code(Deal.BLOCK)) {
        spreads.add(new Spread(Deal.BLOCK, grid[i], length));
      } else if (kinds[i] == SubarrayTypes.code(Deal.CYCLIC)) {
        spreads.add(new Spread(Deal.CYCLIC, grid[i], Math.max(1, length)));
      } else {
        spreads.add(new Spread(Deal.NONE, 1, 0));
      }
    }
    return SubarrayTypes.distributed(item, rank, sizes, spreads, order(in));
  }

  private static ArrayOrder order(LongBuffer in) {
    return next(in) == Constants.number("MPI_ORDER_C") ? ArrayOrder.C : ArrayOrder.FORTRAN;
  }

  private static int next(LongBuffer in) {
    return Math.toIntExact(in.get());
  }

  private static long[] longs(LongBuffer in, int count) {
    long[] values = new long[count];
    in.get(values);
    return values;
  }

  private static int[] ints(LongBuffer in, int count) {
    return Arrays.stream(longs(in, count)).mapToInt(Math::toIntExact).toArray();
  }
}
