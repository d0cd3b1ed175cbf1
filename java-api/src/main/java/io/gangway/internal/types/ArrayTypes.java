package io.gangway.internal.types;

import static io.gangway.internal.types.DerivedTypes.join;

import io.gangway.ArrayOrder;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeMap.Part;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** The datatypes that select items from an array with several dimensions. */
public final class ArrayTypes {
  /** In one dimension: blocks of items, {@code period} apart, and then a last, shorter block. */
  private record Selection(long start, long blocks, long length, long period, long rest) {}

  private ArrayTypes() {}

  public static TypeHandle subarray(
      TypeHandle item, int[] sizes, int[] subsizes, int[] starts, ArrayOrder order) {
    Combiner combiner = Combiner.SUBARRAY;
    requireSizes(combiner, sizes);
    DerivedTypes.requireOneEach(combiner, sizes.length, subsizes.length);
    DerivedTypes.requireOneEach(combiner, sizes.length, starts.length);
    Selection[] selections = new Selection[sizes.length];
    for (int i = 0; i < sizes.length; i++) {
      if (subsizes[i] < 0 || starts[i] < 0 || subsizes[i] > sizes[i] - starts[i]) {
        throw refuse(
            combiner,
            subsizes[i]
                + " items from "
                + starts[i]
                + " reach outside dimension "
                + i
                + " of "
                + sizes[i]);
      }
      selections[i] = new Selection(starts[i], 1, subsizes[i], 0, 0);
    }
    return make(
        combiner,
        join(new int[] {sizes.length}, sizes, subsizes, starts, new int[] {order.ordinal()}),
        item,
        sizes,
        selections,
        order,
        (call, out) ->
            DatatypeCalls.subarray(
                sizes.length,
                call.ints(sizes),
                call.ints(subsizes),
                call.ints(starts),
                code(order),
                item.handle,
                out));
  }

  public static TypeHandle distributed(
      TypeHandle item, int rank, int[] sizes, List<Spread> distributions, ArrayOrder order) {
    Combiner combiner = Combiner.DARRAY;
    requireSizes(combiner, sizes);
    DerivedTypes.requireOneEach(combiner, sizes.length, distributions.size());
    int[] grid = distributions.stream().mapToInt(each -> each.ranks).toArray();
    double ranks = Arrays.stream(grid).asDoubleStream().reduce(1, (a, b) -> a * b);
    if (rank < 0 || rank >= ranks || ranks > Integer.MAX_VALUE) {
      throw refuse(
          combiner, "a grid of " + Arrays.toString(grid) + " ranks cannot have rank " + rank);
    }
    Selection[] selections = new Selection[sizes.length];
    int[] lengths = new int[sizes.length];
    int place = rank;
    for (int i = sizes.length - 1; i >= 0; i--) {
      lengths[i] = distributions.get(i).blockLengthFor(sizes[i]);
      selections[i] = select(distributions.get(i), sizes[i], lengths[i], place % grid[i]);
      place /= grid[i];
    }
    int[] kinds = new int[sizes.length];
    return make(
        combiner,
        join(
            new int[] {(int) ranks, rank, sizes.length},
            sizes,
            distributions.stream().mapToInt(each -> each.kind.ordinal()).toArray(),
            distributions.stream().mapToInt(each -> each.blockLength).toArray(),
            grid,
            new int[] {order.ordinal()}),
        item,
        sizes,
        selections,
        order,
        (call, out) -> {
          Arrays.setAll(kinds, i -> code(distributions.get(i)));
          return DatatypeCalls.darray(
              (int) ranks,
              rank,
              sizes.length,
              call.ints(sizes),
              call.ints(kinds),
              call.ints(lengths),
              call.ints(grid),
              code(order),
              item.handle,
              out);
        });
  }

  private static Selection select(Spread distribution, int size, long length, int place) {
    long period = length * distribution.ranks;
    if (period > Integer.MAX_VALUE || (distribution.kind == Spread.Kind.BLOCK && period < size)) {
      throw refuse(
          Combiner.DARRAY,
          distribution.ranks + " blocks of " + length + " do not suit a dimension of " + size);
    }
    long start = place * length;
    long blocks = start + length > size ? 0 : (size - start - length) / period + 1;
    return new Selection(
        start, blocks, length, period, Math.max(0, size - start - blocks * period));
  }

  private static TypeHandle make(
      Combiner combiner,
      long[] integers,
      TypeHandle item,
      int[] sizes,
      Selection[] selections,
      ArrayOrder order,
      DerivedTypes.Constructor constructor) {
    Supplier<TypeMap> layout = () -> layout(item, sizes, selections, order);
    return DerivedTypes.make(
        new TypeRecipe(combiner, integers, TypeRecipe.NONE, List.of(item)),
        () -> layout.get().parts,
        (call, out) -> {
          TypeMap map = layout.get();
          // Open MPI refuses a selection of nothing, though ranks often have one.
          return map.size == 0
              ? DatatypeCalls.empty(item.handle, map.extent, out)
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

  private static void requireSizes(Combiner combiner, int[] sizes) {
    if (Arrays.stream(sizes).min().orElse(0) < 1) {
      throw refuse(combiner, "an array cannot have the sizes " + Arrays.toString(sizes));
    }
  }

  private static int code(ArrayOrder order) {
    return Constants.number("MPI_ORDER_" + order.name());
  }

  private static int code(Spread distribution) {
    return Constants.number("MPI_DISTRIBUTE_" + distribution.kind.name());
  }

  private static MpiException refuse(Combiner combiner, String reason) {
    return Errors.refuse(TypeRecipe.function(combiner), ErrorClass.ARGUMENT, reason);
  }
}
