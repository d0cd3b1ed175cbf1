package io.gangway.internal.types;

import static io.gangway.internal.types.DerivedTypes.join;
import static io.gangway.internal.types.DerivedTypes.refuse;

import io.gangway.ArrayOrder;
import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.types.TypeMap.Part;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** The datatypes that select items from an array with several dimensions. */
public final class SubarrayTypes {
  /** The ways to deal out a dimension, named as in C without {@code MPI_DISTRIBUTE_}. */
  public enum Deal {
    BLOCK,
    CYCLIC,
    NONE
  }

  /** How one dimension is dealt to the ranks. A block length of 0 stands for the default. */
  public record Spread(Deal deal, int ranks, int blockLength) {}

  /** In one dimension: blocks of items, {@code period} apart, and then a last, shorter block. */
  private record Selection(long start, long blocks, long length, long period, long rest) {}

  private SubarrayTypes() {}

  public static TypeHandle subarray(
      TypeHandle item, int[] sizes, int[] subsizes, int[] starts, ArrayOrder order) {
    int count = sizes.length;
    requireSizes(Combiner.SUBARRAY, sizes, subsizes.length, starts.length);
    Selection[] selections = new Selection[count];
    for (int i = 0; i < count; i++) {
      if (subsizes[i] < 0 || starts[i] < 0 || subsizes[i] > sizes[i] - starts[i]) {
        String box = subsizes[i] + " items from " + starts[i];
        throw refuse(Combiner.SUBARRAY, box + " reach outside dimension " + i + " of " + sizes[i]);
      }
      selections[i] = new Selection(starts[i], 1, subsizes[i], 0, 0);
    }
    long[] integers = join(new int[] {count}, sizes, subsizes, starts, new int[] {order.ordinal()});
    return make(
        new TypeRecipe(Combiner.SUBARRAY, integers, TypeRecipe.NONE, List.of(item)),
        () -> layout(item, sizes, selections, order),
        (call, out) -> {
          long whole = call.ints(sizes);
          long box = call.ints(subsizes);
          return DatatypeCalls.subarray(
              count, whole, box, call.ints(starts), code(order), item.handle, out);
        });
  }

  public static TypeHandle distributed(
      TypeHandle item, int rank, int[] sizes, List<Spread> spreads, ArrayOrder order) {
    int count = sizes.length;
    requireSizes(Combiner.DARRAY, sizes, spreads.size());
    int[] grid = spreads.stream().mapToInt(Spread::ranks).toArray();
    double product = Arrays.stream(grid).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (rank < 0 || rank >= product || product > Integer.MAX_VALUE) {
      String reason = "a grid of " + Arrays.toString(grid) + " ranks cannot have rank " + rank;
      throw refuse(Combiner.DARRAY, reason);
    }
    int ranks = (int) product;
    Selection[] selections = new Selection[count];
    for (int i = count - 1, place = rank; i >= 0; place /= grid[i--]) {
      selections[i] = select(spreads.get(i), sizes[i], place % grid[i]);
    }
    int[] deals = spreads.stream().mapToInt(one -> one.deal.ordinal()).toArray();
    int[] asked = spreads.stream().mapToInt(Spread::blockLength).toArray();
    int[] head = {ranks, rank, count};
    long[] integers = join(head, sizes, deals, asked, grid, new int[] {order.ordinal()});
    return make(
        new TypeRecipe(Combiner.DARRAY, integers, TypeRecipe.NONE, List.of(item)),
        () -> layout(item, sizes, selections, order),
        (call, out) -> {
          if (Quirk.DISTRIBUTED_ARRAYS_MISPLACE.applies()) {
            return DatatypeCalls.duplicate(fromVectors(call, item, sizes, selections, order), out);
          }
          long whole = call.ints(sizes);
          long kinds = call.ints(spreads.stream().mapToInt(one -> code(one.deal)).toArray());
          long lengths =
              call.ints(Arrays.stream(selections).mapToInt(one -> (int) one.length).toArray());
          long shape = call.ints(grid);
          return DatatypeCalls.darray(
              ranks, rank, count, whole, kinds, lengths, shape, code(order), item.handle, out);
        });
  }

  /** The handle of a type with that {@link #layout}, which lasts as long as the call. */
  private static long fromVectors(
      Call call, TypeHandle item, int[] sizes, Selection[] selections, ArrayOrder order) {
    TypeHandle inner = item;
    for (int step = 0; step < sizes.length; step++) {
      int dimension = order == ArrayOrder.C ? sizes.length - 1 - step : step;
      Selection chosen = selections[dimension];
      long extent = inner.extent();
      TypeHandle blocks =
          DerivedTypes.vector(
              Combiner.VECTOR, inner, (int) chosen.blocks, (int) chosen.length, chosen.period);
      call.atClose(blocks::close);
      long[] places = {
        chosen.start * extent, (chosen.start + chosen.blocks * chosen.period) * extent
      };
      TypeHandle both =
          DerivedTypes.struct(new int[] {1, (int) chosen.rest}, places, List.of(blocks, inner));
      call.atClose(both::close);
      inner = DerivedTypes.resized(both, 0, sizes[dimension] * extent);
      call.atClose(inner::close);
    }
    return inner.handle;
  }

  private static Selection select(Spread spread, int size, int place) {
    long length = spread.blockLength != 0 ? spread.blockLength : (size - 1) / spread.ranks + 1;
    long period = length * spread.ranks;
    if (period > Integer.MAX_VALUE || (spread.deal == Deal.BLOCK && period < size)) {
      String blocks = spread.ranks + " blocks of " + length;
      throw refuse(Combiner.DARRAY, blocks + " do not suit a dimension of " + size);
    }
    long start = place * length;
    long blocks = start + length > size ? 0 : (size - start - length) / period + 1;
    long rest = Math.max(0, size - start - blocks * period);
    return new Selection(start, blocks, length, period, rest);
  }

  private static TypeHandle make(
      TypeRecipe recipe, Supplier<TypeMap> layout, DerivedTypes.Constructor constructor) {
    return DerivedTypes.make(
        recipe,
        () -> layout.get().parts,
        (call, out) -> {
          TypeMap map = layout.get();
          // Open MPI refuses a selection of nothing, though ranks often have one.
          return map.size == 0
              ? DatatypeCalls.empty(recipe.types().get(0).handle, map.extent, out)
              : constructor.call(call, out);
        });
  }

  private static TypeMap layout(
      TypeHandle item, int[] sizes, Selection[] selections, ArrayOrder order) {
    TypeMap inner = item.map;
    for (int step = 0; step < sizes.length; step++) {
      int dimension = order == ArrayOrder.C ? sizes.length - 1 - step : step;
      Selection chosen = selections[dimension];
      long start = TypeMap.times(chosen.start, inner.extent);
      long period = TypeMap.times(chosen.period, inner.extent);
      Part whole = new Part(start, chosen.blocks, period, TypeMap.of(inner.run(0, chosen.length)));
      Part rest = inner.run(start + TypeMap.times(chosen.blocks, period), chosen.rest);
      inner = new TypeMap(List.of(whole, rest), 0, TypeMap.times(sizes[dimension], inner.extent));
    }
    return inner;
  }

  private static void requireSizes(Combiner combiner, int[] sizes, int... otherLengths) {
    if (Arrays.stream(sizes).min().orElse(0) < 1) {
      throw refuse(combiner, "an array cannot have the sizes " + Arrays.toString(sizes));
    }
    DerivedTypes.requireOneEach(combiner, sizes.length, otherLengths);
  }

  static int code(ArrayOrder order) {
    return Constants.number("MPI_ORDER_" + order.name());
  }

  static int code(Deal deal) {
    return Constants.number("MPI_DISTRIBUTE_" + deal.name());
  }
}
