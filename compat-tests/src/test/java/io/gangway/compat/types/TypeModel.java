package io.gangway.compat.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.ArrayOrder;
import io.gangway.Datatype;
import io.gangway.Distribution;
import io.gangway.TypeContents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** A random datatype, and the flat list of its elements that the standard defines. */
record TypeModel(Datatype type, List<Element> elements, String recipe) {
  /** A basic element, made of numbers of {@code numberBytes}. */
  record Element(long offset, int bytes, int numberBytes) {}

  private static final List<TypeModel> LEAVES =
      List.of(
          leaf(Datatype.INT8, new Element(0, 1, 1)),
          leaf(Datatype.SHORT, new Element(0, 2, 2)),
          leaf(Datatype.INT, new Element(0, 4, 4)),
          leaf(Datatype.DOUBLE, new Element(0, 8, 8)),
          leaf(Datatype.FLOAT_COMPLEX, new Element(0, 8, 4)),
          leaf(Datatype.DOUBLE_INT, new Element(0, 8, 8), new Element(8, 4, 4)),
          leaf(Datatype.SHORT_INT, new Element(0, 2, 2), new Element(4, 4, 4)));

  private static TypeModel leaf(Datatype type, Element... elements) {
    return new TypeModel(type, List.of(elements), type.name());
  }

  /** The types that it is made from are closed at once, which must do it no harm. */
  static TypeModel random(SplittableRandom random, int depth) {
    if (depth == 0) {
      return LEAVES.get(random.nextInt(LEAVES.size()));
    }
    TypeModel inner = random(random, depth - 1);
    TypeModel outer = inner.derive(random, depth);
    inner.close();
    return outer;
  }

  void close() {
    if (!type.isPredefined()) {
      type.close();
    }
  }

  /** The elements of consecutive items. */
  List<Element> items(long offset, long count) {
    List<Element> all = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      for (Element each : elements) {
        all.add(
            new Element(offset + i * type.extent() + each.offset, each.bytes, each.numberBytes));
      }
    }
    return all;
  }

  private TypeModel derive(SplittableRandom random, int depth) {
    int blocks = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
    int length = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
    int stride = random.nextInt(-4, 7);
    int[] same = IntStream.generate(() -> length).limit(blocks).toArray();
    int[] lengths = random.ints(blocks, 0, 4).toArray();
    int[] places = random.ints(blocks, -6, 12).toArray();
    long extent = type.extent();
    long[] itemBytes = Arrays.stream(places).mapToLong(place -> place * extent).toArray();
    long[] bytes = Arrays.stream(itemBytes).map(at -> at + 8 * random.nextInt(3)).toArray();
    long strideBytes = stride * extent + 8;
    long[] steps = IntStream.range(0, blocks).mapToLong(i -> i * stride * extent).toArray();
    long[] byteSteps = IntStream.range(0, blocks).mapToLong(i -> i * strideBytes).toArray();
    long[] origin = {0};
    return switch (random.nextInt(12)) {
      case 0 -> blocks(type.contiguous(length), new int[] {length}, origin);
      case 1 -> blocks(type.vector(blocks, length, stride), same, steps);
      case 2 -> blocks(type.hvector(blocks, length, strideBytes), same, byteSteps);
      case 3 -> blocks(type.indexed(lengths, places), lengths, itemBytes);
      case 4 -> blocks(type.hindexed(lengths, bytes), lengths, bytes);
      case 5 -> blocks(type.indexedBlock(length, places), same, itemBytes);
      case 6 -> blocks(type.hindexedBlock(length, bytes), same, bytes);
      case 7 -> blocks(type.resized(8L * stride, extent + 8L * length), new int[] {1}, origin);
      case 8 -> blocks(type.duplicate(), new int[] {1}, origin);
      case 9 -> struct(random, depth, lengths, bytes);
      case 10 -> subarray(random);
      default -> distributed(random);
    };
  }

  private TypeModel blocks(Datatype made, int[] lengths, long[] offsets) {
    List<Element> all = new ArrayList<>();
    for (int i = 0; i < lengths.length; i++) {
      all.addAll(items(offsets[i], lengths[i]));
    }
    return model(made, all, recipe);
  }

  private TypeModel struct(SplittableRandom random, int depth, int[] lengths, long[] offsets) {
    TypeModel other = random(random, depth - 1);
    Datatype[] types = new Datatype[lengths.length];
    List<Element> all = new ArrayList<>();
    for (int i = 0; i < types.length; i++) {
      TypeModel member = i % 2 == 0 ? this : other;
      types[i] = member.type;
      all.addAll(member.items(offsets[i], lengths[i]));
    }
    Datatype made = Datatype.struct(lengths, offsets, types);
    other.close();
    return model(made, all, recipe + " and " + other.recipe);
  }

  private TypeModel subarray(SplittableRandom random) {
    int[] sizes = random.ints(random.nextInt(1, 4), 1, 5).toArray();
    int[] starts = Arrays.stream(sizes).map(random::nextInt).toArray();
    int[] lengths = new int[sizes.length];
    Arrays.setAll(
        lengths, i -> random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(sizes[i] - starts[i]));
    ArrayOrder order = random.nextBoolean() ? ArrayOrder.C : ArrayOrder.FORTRAN;
    return select(
        type.subarray(sizes, lengths, starts, order),
        sizes,
        order,
        (axis, index) -> index >= starts[axis] && index < starts[axis] + lengths[axis]);
  }

  private TypeModel distributed(SplittableRandom random) {
    int[] sizes = random.ints(random.nextInt(1, 3), 1, 9).toArray();
    int[] grid = random.ints(sizes.length, 1, 4).toArray();
    int[] lengths = new int[sizes.length];
    int[] place = new int[sizes.length];
    List<Distribution> distributions = new ArrayList<>();
    int rank = 0;
    for (int i = 0; i < sizes.length; i++) {
      int kind = random.nextInt(5);
      grid[i] = kind == 4 ? 1 : grid[i];
      int share = (sizes[i] + grid[i] - 1) / grid[i];
      lengths[i] = new int[] {share, share + 1, 1, 2, share}[kind];
      distributions.add(
          List.of(
                  Distribution.block(grid[i]),
                  Distribution.block(grid[i], share + 1),
                  Distribution.cyclic(grid[i]),
                  Distribution.cyclic(grid[i], 2),
                  Distribution.none())
              .get(kind));
      place[i] = random.nextInt(grid[i]);
      rank = rank * grid[i] + place[i];
    }
    ArrayOrder order = random.nextBoolean() ? ArrayOrder.C : ArrayOrder.FORTRAN;
    return select(
        type.distributedArray(rank, sizes, distributions, order),
        sizes,
        order,
        (axis, index) -> index / lengths[axis] % grid[axis] == place[axis]);
  }

  private TypeModel select(
      Datatype made, int[] sizes, ArrayOrder order, BiPredicate<Integer, Integer> chosen) {
    List<Element> all = new ArrayList<>();
    int total = Arrays.stream(sizes).reduce(1, (a, b) -> a * b);
    for (int item = 0; item < total; item++) {
      boolean inside = true;
      int rest = item;
      for (int step = 0; step < sizes.length; step++) {
        int axis = order == ArrayOrder.FORTRAN ? step : sizes.length - 1 - step;
        inside &= chosen.test(axis, rest % sizes[axis]);
        rest /= sizes[axis];
      }
      all.addAll(items(item * type.extent(), inside ? 1 : 0));
    }
    TypeModel model = model(made, all, recipe);
    assertThat(made.extent()).as(model.recipe).isEqualTo(total * type.extent());
    return model;
  }

  private static TypeModel model(Datatype made, List<Element> elements, String from) {
    TypeContents how = made.contents();
    return new TypeModel(
        made,
        elements,
        how.combiner()
            + Arrays.toString(how.integers())
            + Arrays.toString(how.addresses())
            + " (extent "
            + made.extent()
            + ") of ("
            + from
            + ")");
  }
}
