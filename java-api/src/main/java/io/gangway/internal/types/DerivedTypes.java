package io.gangway.internal.types;

import static io.gangway.internal.types.TypeRecipe.NONE;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeMap.Part;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of the datatype constructors, and makes each type and its map. The arrays
 * must be private copies.
 */
public final class DerivedTypes {
  /** Lets shutdown free those that the program has not. Guarded by the gate. */
  static final Set<TypeHandle> OPEN = new HashSet<>();

  /** A shim function that makes a type and writes it to an address. */
  interface Constructor {
    int call(Call call, long result);
  }

  private DerivedTypes() {}

  public static TypeHandle contiguous(TypeHandle item, long count) {
    requireLengths(Combiner.CONTIGUOUS, count);
    return make(
        new TypeRecipe(Combiner.CONTIGUOUS, new long[] {count}, NONE, List.of(item)),
        () -> List.of(item.map.run(0, count)),
        (call, out) ->
            count > Integer.MAX_VALUE
                ? WireTypeCalls.repeated(count, item.handle, item.lowerBound(), item.extent(), out)
                : DatatypeCalls.contiguous((int) count, item.handle, out));
  }

  public static TypeHandle vector(
      Combiner combiner, TypeHandle item, int blocks, int length, long stride) {
    requireLengths(combiner, blocks, length);
    boolean inBytes = combiner == Combiner.HVECTOR;
    long[] integers = inBytes ? new long[] {blocks, length} : new long[] {blocks, length, stride};
    return make(
        new TypeRecipe(combiner, integers, inBytes ? new long[] {stride} : NONE, List.of(item)),
        () -> {
          long bytes = TypeMap.times(stride, inBytes ? 1 : item.extent());
          return List.of(new Part(0, blocks, bytes, TypeMap.of(item.map.run(0, length))));
        },
        (call, out) -> {
          if (stride * (inBytes ? 1 : item.extent()) != -1) {
            return DatatypeCalls.vector(blocks, length, stride, inBytes, item.handle, out);
          }
          // Open MPI 4.1 takes a stride of -1 bytes to mean "the default".
          long places = call.longs(LongStream.range(0, blocks).map(i -> -i).toArray());
          return DatatypeCalls.indexed(
              blocks, call.ints(length), true, places, true, item.handle, out);
        });
  }

  /** Any of the four indexed types. The block forms have a single length. */
  public static TypeHandle indexed(
      Combiner combiner, TypeHandle item, int[] lengths, long[] places) {
    boolean inBytes = combiner == Combiner.HINDEXED || combiner == Combiner.HINDEXED_BLOCK;
    boolean oneLength = combiner == Combiner.INDEXED_BLOCK || combiner == Combiner.HINDEXED_BLOCK;
    int blocks = places.length;
    requireOneEach(combiner, oneLength ? blocks : lengths.length, blocks);
    requireLengths(combiner, TypeRecipe.widen(lengths));
    int[] items = inBytes ? new int[0] : Arrays.stream(places).mapToInt(Math::toIntExact).toArray();
    long[] integers = join(new int[] {blocks}, lengths, items);
    long unit = inBytes ? 1 : item.extent();
    IntFunction<Part> block =
        i -> item.map.run(TypeMap.times(places[i], unit), lengths[oneLength ? 0 : i]);
    return make(
        new TypeRecipe(combiner, integers, inBytes ? places : NONE, List.of(item)),
        () -> IntStream.range(0, blocks).mapToObj(block).toList(),
        (call, out) -> {
          long at = inBytes ? call.longs(places) : call.ints(items);
          return DatatypeCalls.indexed(
              blocks, call.ints(lengths), oneLength, at, inBytes, item.handle, out);
        });
  }

  public static TypeHandle struct(int[] lengths, long[] places, List<TypeHandle> types) {
    int blocks = lengths.length;
    requireOneEach(Combiner.STRUCT, blocks, places.length, types.size());
    requireLengths(Combiner.STRUCT, TypeRecipe.widen(lengths));
    IntFunction<Part> block = i -> types.get(i).map.run(places[i], lengths[i]);
    return make(
        new TypeRecipe(
            Combiner.STRUCT, join(new int[] {blocks}, lengths), places, List.copyOf(types)),
        () -> IntStream.range(0, blocks).mapToObj(block).toList(),
        (call, out) -> {
          long handles = call.handles(types.stream().mapToLong(type -> type.handle).toArray());
          return DatatypeCalls.struct(blocks, call.ints(lengths), call.longs(places), handles, out);
        });
  }

  public static TypeHandle resized(TypeHandle item, long lowerBound, long extent) {
    return make(
        new TypeRecipe(Combiner.RESIZED, NONE, new long[] {lowerBound, extent}, List.of(item)),
        // The empty part is there to have the bounds checked.
        () -> List.of(item.map.run(0, 1), new Part(lowerBound, 0, extent, item.map)),
        (call, out) -> DatatypeCalls.resized(item.handle, lowerBound, extent, out));
  }

  public static TypeHandle duplicate(TypeHandle item) {
    return make(
        new TypeRecipe(Combiner.DUP, NONE, NONE, List.of(item)),
        () -> List.of(item.map.run(0, 1)),
        (call, out) -> DatatypeCalls.duplicate(item.handle, out));
  }

  /** Makes and commits a type, unless its layout overflows or one of its types is closed. */
  static TypeHandle make(TypeRecipe recipe, Supplier<List<Part>> layout, Constructor constructor) {
    try (Call call = Call.open(TypeRecipe.function(recipe.combiner()))) {
      recipe.types().forEach(type -> type.live(call));
      List<Part> parts = layout.get();
      boolean empty = new TypeMap(parts, 0, 0).size == 0;
      long handle = call.ask(out -> constructor.call(call, out)).asLong();
      try {
        Block bounds = call.reserve(2 * Long.BYTES);
        call.check(DatatypeCalls.commit(handle, bounds.address()));
        TypeMap map = new TypeMap(parts, bounds.longs.get(0), bounds.longs.get(1));
        TypeHandle type = new TypeHandle(handle, map, recipe, element(recipe.types(), empty));
        OPEN.add(type);
        return type;
      } catch (MpiException | ArithmeticException e) {
        DatatypeCalls.free(handle);
        throw e;
      }
    } catch (ArithmeticException e) {
      throw refuse(recipe.combiner(), "the type's size or offsets overflow: they pass 2^59 bytes");
    }
  }

  private static @Nullable TypeHandle element(List<TypeHandle> types, boolean empty) {
    List<TypeHandle> used = types.stream().filter(type -> empty || type.size() > 0).toList();
    TypeHandle first = used.isEmpty() ? null : used.get(0).element;
    return used.stream().allMatch(type -> Objects.equals(type.element, first)) ? first : null;
  }

  static long[] join(int[]... arrays) {
    return Arrays.stream(arrays).flatMapToInt(Arrays::stream).asLongStream().toArray();
  }

  static void requireOneEach(Combiner combiner, int expected, int... lengths) {
    for (int given : lengths) {
      if (given != expected) {
        String counts = expected + " and " + given + " entries";
        throw refuse(combiner, "the arrays must be equally long, but have " + counts);
      }
    }
  }

  private static void requireLengths(Combiner combiner, long... lengths) {
    for (long length : lengths) {
      if (length < 0) {
        String reason = "a count or length is negative: " + length;
        throw Errors.refuse(TypeRecipe.function(combiner), ErrorClass.COUNT, reason);
      }
    }
  }

  static MpiException refuse(Combiner combiner, String reason) {
    return Errors.refuse(TypeRecipe.function(combiner), ErrorClass.ARGUMENT, reason);
  }
}
