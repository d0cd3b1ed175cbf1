package io.gangway.compat.types;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Says in plain Java what each collective must leave in each cell. */
final class CollectiveModel {
  static final List<Consumer<CollectiveModel>> MOVEMENTS =
      List.of(
          CollectiveModel::gather,
          CollectiveModel::scatter,
          CollectiveModel::allGather,
          CollectiveModel::allToAll,
          model -> {
            if (model.uneven) {
              model.allToAllTyped();
            } else if (model.inPlace) {
              model.broadcast();
            } else {
              model.trial.run("barrier");
            }
          });

  static final List<Consumer<CollectiveModel>> REDUCTIONS =
      List.of(
          CollectiveModel::reduceScatter,
          model -> model.reduce(model.uneven ? "reduce" : "allReduce"),
          model -> model.reduce(model.uneven ? "scan" : "exclusiveScan"));

  /** Composes maps {@code x -> a * x + b} that are kept in an int's halves: not commutative. */
  private static final IntBinaryOperator COMPOSE =
      (f, g) -> (f >>> 16) * (g >>> 16) << 16 | ((g >>> 16) * f + g) & 0xFFFF;

  private record Operation(Op op, IntBinaryOperator model) {}

  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation(Op.SUM, Integer::sum),
          new Operation(Op.MAX, Math::max),
          new Operation(Op.ofInts(COMPOSE), COMPOSE),
          new Operation(Op.ofInts(Integer::sum).commutative(), Integer::sum));

  /** Finds the value of a cell within one rank's part. */
  private interface PartValues {
    long at(int part, int cell);
  }

  private final Trial trial;
  private final boolean inPlace;
  private final boolean uneven;
  private final int rank;
  private final int size;
  private final int root;
  private final int items;
  private final Operation operation;

  /** By sender and receiver. Symmetric where an exchange in place needs that. */
  private final int[][] counts;

  private CollectiveModel(Trial trial, boolean inPlace, boolean uneven, int mostItems) {
    this.trial = trial;
    this.inPlace = inPlace;
    this.uneven = uneven;
    rank = trial.rank;
    size = trial.size;
    root = trial.shared.nextInt(size);
    items = trial.shared.nextInt(mostItems + 1);
    operation = OPERATIONS.get(trial.shared.nextInt(OPERATIONS.size()));
    counts = new int[size][size];
    for (int from = 0; from < size; from++) {
      for (int to = 0; to < size; to++) {
        int any = uneven ? trial.shared.nextInt(mostItems + 1) : items;
        counts[from][to] = inPlace && to < from ? counts[to][from] : any;
      }
    }
  }

  /** Runs every overload of these collectives once. */
  static void check(
      Communicator comm,
      List<Consumer<CollectiveModel>> collectives,
      Trial.Form form,
      int mostItems,
      long seed) {
    try (Datatype gapped = Cells.gappedType()) {
      for (int i = 0; i < 4 * collectives.size(); i++) {
        Trial trial =
            new Trial(
                comm, form, gapped, ((seed * 8 + comm.size()) * 4 + form.ordinal()) * 100 + i);
        collectives
            .get(i / 4)
            .accept(new CollectiveModel(trial, i % 2 == 1, i % 4 >= 2, mostItems));
      }
    }
  }

  private void broadcast() {
    IntToLongFunction roots = cell -> trial.value(root, cell);
    run("broadcast", rank == root ? trial.input(items) : trial.output(items, roots), root);
  }

  private void gather() {
    Blocks blocks = layOut(part -> counts[0][part]);
    Data own = trial.input(counts[0][rank]);
    Data whole = rank == root ? gathered(blocks) : Data.empty();
    if (inPlace) {
      run("gather", rank == root ? whole : own, ifUneven(blocks), root);
    } else {
      run("gather", own, whole, ifUneven(blocks), root);
    }
  }

  private void allGather() {
    Blocks blocks = layOut(part -> counts[0][part]);
    run(
        "allGather",
        inPlace ? null : trial.input(counts[0][rank]),
        gathered(blocks),
        ifUneven(blocks));
  }

  private Data gathered(Blocks blocks) {
    PartValues before = (part, cell) -> inPlace && part == rank ? trial.value(rank, cell) : -1;
    return whole(blocks, before, trial::value);
  }

  private void scatter() {
    Blocks blocks = layOut(part -> counts[0][part]);
    Data whole = rank == root ? whole(blocks, trial::value, trial::value) : Data.empty();
    if (inPlace && rank == root) {
      run("scatter", whole, ifUneven(blocks), root);
    } else {
      Data own = trial.output(counts[0][rank], cell -> trial.value(rank, cell));
      run("scatter", inPlace ? own : whole, ifUneven(blocks), inPlace ? null : own, root);
    }
  }

  private void allToAll() {
    Blocks out = layOut(to -> counts[rank][to]);
    Blocks in = layOut(from -> counts[from][rank]);
    PartValues sent = (to, cell) -> between(rank, to, cell);
    PartValues received = (from, cell) -> between(from, rank, cell);
    if (inPlace) {
      run("allToAll", whole(in, sent, received), ifUneven(in));
    } else {
      Data receive = whole(in, (part, cell) -> -1, received);
      run("allToAll", whole(out, sent, sent), ifUneven(out), receive, ifUneven(in));
    }
  }

  private void allToAllTyped() {
    Data[] send = new Data[size];
    Data[] receive = new Data[size];
    for (int i = 0; i < size; i++) {
      int peer = i;
      IntToLongFunction sent = cell -> between(rank, peer, cell);
      IntToLongFunction received = cell -> between(peer, rank, cell);
      // Some parts are plain ints on one side, and of the trial's type on the other.
      Datatype type = (rank + 2 * peer) % 3 == 0 ? Datatype.INT : trial.type;
      int factor = type.isPredefined() ? trial.width : 1;
      send[peer] = trial.data(counts[rank][peer], sent, sent);
      receive[peer] =
          trial.data(type, counts[peer][rank] * factor, inPlace ? sent : cell -> -1, received);
    }
    run("allToAll", inPlace ? null : send, receive);
  }

  private long between(int from, int to, int cell) {
    return trial.value(from * size + to, cell);
  }

  private void reduce(String name) {
    int contributors =
        switch (name) {
          case "scan" -> rank + 1;
          case "exclusiveScan" -> rank;
          default -> size;
        };
    boolean rooted = name.equals("reduce");
    IntToLongFunction mine = cell -> trial.value(rank, cell);
    IntToLongFunction after = rooted && rank != root ? mine : cell -> combined(contributors, cell);
    Data result = trial.data(items, inPlace || (rooted && rank != root) ? mine : cell -> -1, after);
    run(name, inPlace ? null : trial.input(items), result, operation.op, rooted ? root : null);
  }

  private void reduceScatter() {
    Blocks blocks = Blocks.of(counts[0]);
    int total = (int) blocks.total();
    int own = counts[0][rank];
    int first = (int) blocks.displacement(rank) * trial.width;
    IntToLongFunction after =
        cell -> cell < own * trial.width ? combined(size, first + cell) : Cells.UNDEFINED;
    if (inPlace) {
      Data data = trial.data(total, cell -> trial.value(rank, cell), after);
      run("reduceScatter", data, ifUneven(blocks), operation.op);
    } else {
      run(
          "reduceScatter",
          trial.input(total),
          ifUneven(blocks),
          trial.output(own, after),
          operation.op);
    }
  }

  private long combined(int contributors, int cell) {
    return contributors == 0
        ? Cells.UNDEFINED
        : IntStream.range(0, contributors)
            .map(contributor -> (int) trial.value(contributor, cell))
            .reduce(operation.model)
            .orElseThrow();
  }

  /** Uneven parts lie in a rotated order, with gaps. */
  private Blocks layOut(IntUnaryOperator count) {
    int[] lengths = IntStream.range(0, size).map(count).toArray();
    int[] places = new int[size];
    int next = 0;
    for (int i = 0; i < size; i++) {
      int part = uneven ? (i + root) % size : i;
      places[part] = next + (uneven ? trial.shared.nextInt(2) : 0);
      next = places[part] + lengths[part];
    }
    return Blocks.of(lengths, places);
  }

  private Data whole(Blocks blocks, PartValues before, PartValues after) {
    long end =
        IntStream.range(0, size)
            .mapToLong(i -> blocks.displacement(i) + blocks.count(i))
            .max()
            .orElseThrow();
    return trial.data(
        (int) end, cell -> find(blocks, before, cell), cell -> find(blocks, after, cell));
  }

  private long find(Blocks blocks, PartValues values, int cell) {
    for (int part = 0; part < size; part++) {
      long inPart = cell - blocks.displacement(part) * trial.width;
      if (inPart >= 0 && inPart < blocks.count(part) * trial.width) {
        return values.at(part, (int) inPart);
      }
    }
    return -2;
  }

  private Blocks ifUneven(Blocks blocks) {
    return uneven ? blocks : null;
  }

  /** Null stands for an argument that this overload does not have. */
  private void run(String name, Object... arguments) {
    trial.run(name, Arrays.stream(arguments).filter(argument -> argument != null).toArray());
  }
}
