package io.gangway.compat.objects;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.ANY_TAG;
import static io.gangway.Communicator.NO_RANK;
import static io.gangway.Communicator.ROOT;
import static io.gangway.compat.objects.Samples.TAG;
import static io.gangway.compat.objects.Samples.along;
import static io.gangway.compat.objects.Samples.assertInStep;
import static io.gangway.compat.objects.Samples.perRank;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Message;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.MpiTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;

class RecordMessagesTest {
  private record Item(int id, String name) {}

  private record Other(int id, String title) {}

  private record Bag(int id, List<Item> items) {}

  private static List<Item> items(int from, int count) {
    return perRank(count, i -> new Item(from + i, "item " + (from + i)));
  }

  /** Row i has i elements. */
  private static double[][] triangle(int from, int to) {
    double[][] rows = new double[to - from][];
    Arrays.setAll(rows, i -> (double[]) Samples.array(double[].class, from + i, from + i));
    return rows;
  }

  @MpiTest(ranks = {1, 3})
  void recordsAndRowsGoRoundARing(Communicator world) {
    int to = along(world, 1);
    int from = along(world, -1);
    List<Item> own = new ArrayList<>(items(world.rank(), 20_000));
    Request[] sent = {
      world.sendRecordsAsync(Item.class, own, to, TAG),
      world.sendRowsAsync(Item[].class, items(5, 2).toArray(Item[]::new), to, TAG),
      world.sendRowsAsync(double[][].class, triangle(0, 200), to, TAG),
      world.sendRecordsAsync(Item.class, List.of(), to, TAG)
    };
    own.clear();

    assertThat(world.receiveRows(Item[].class, from, TAG))
        .isEqualTo(items(from, 20_000).toArray(Item[]::new));
    Message message = world.matchedProbe(ANY_SOURCE, ANY_TAG);
    assertThat(message.receiveRecords(Item.class)).isEqualTo(items(5, 2));
    assertThat(world.matchedProbe(from, TAG).receiveRows(double[][].class))
        .isDeepEqualTo(triangle(0, 200));
    assertThat(world.receiveRecords(Item.class, from, TAG)).isEmpty();
    Request.awaitAll(sent);
    world.sendRecords(Item.class, items(0, 1), NO_RANK, TAG);
    assertThat(world.receiveRecords(Item.class, NO_RANK, TAG)).isEmpty();
  }

  @MpiTest
  void sendsThatGoOnInTheBackgroundKeepTheirOwnRecords(Communicator world) {
    int peer = 1 - world.rank();
    world.sendRecords(Item.class, items(world.rank(), 20_000), peer, TAG);
    world.sendRows(Item[].class, items(7, 20_000).toArray(Item[]::new), peer, TAG);
    assertThat(world.receiveRecords(Item.class, peer, TAG)).isEqualTo(items(peer, 20_000));
    assertThat(world.receiveRecords(Item.class, peer, TAG)).isEqualTo(items(7, 20_000));
  }

  @MpiTest(ranks = {1, 3, 4})
  void collectivesOfRecordsCountForThemselves(Communicator world) {
    int rank = world.rank();
    int size = world.size();
    int root = size / 2;
    for (int count : new int[] {0, 2, 1001}) {
      List<Item> all = items(0, count);
      List<Item> given = rank == root ? all : null;
      assertThat(world.broadcastRecords(Item.class, given, root)).isEqualTo(all);
      List<Item> share = world.scatterRecords(Item.class, given, root);
      assertThat(share).hasSize(count / size + (rank < count % size ? 1 : 0));
      assertThat(world.gatherRecords(Item.class, share, 0)).isEqualTo(rank == 0 ? all : List.of());
      assertThat(world.allGatherRecords(Item.class, share)).isEqualTo(all);
      assertThat(world.allToAllRecords(Item.class, share, item -> item.id() % size))
          .isEqualTo(all.stream().filter(item -> item.id() % size == rank).toList());
    }
    assertThat(world.allToAllRecords(Item.class, perRank(size, to -> items(rank, to))))
        .isEqualTo(perRank(size, from -> items(from, rank)));
  }

  @MpiTest(ranks = {1, 3})
  void soDoThoseOfRows(Communicator world) {
    int rank = world.rank();
    int root = world.size() - 1;
    double[][] all = triangle(0, 10);
    double[][] given = rank == root ? all : null;
    assertThat(world.broadcastRows(double[][].class, given, root)).isDeepEqualTo(all);
    double[][] share = world.scatterRows(double[][].class, given, root);
    assertThat(share.length).isEqualTo(world.size() == 1 ? 10 : rank == 0 ? 4 : 3);
    assertThat(world.gatherRows(double[][].class, share, 0))
        .isDeepEqualTo(rank == 0 ? all : new double[0][]);
    assertThat(world.allGatherRows(double[][].class, share)).isDeepEqualTo(all);
    List<double[][]> parts = perRank(world.size(), to -> triangle(rank, rank + to));
    assertThat(world.allToAllRows(double[][].class, parts).toArray())
        .isEqualTo(perRank(world.size(), from -> triangle(from, from + rank)).toArray());
  }

  @MpiTest(ranks = {1, 3, 4})
  void reductionsRunAsATreeInRankOrder(Communicator world) {
    int rank = world.rank();
    String tree = List.of("0", "(0 1)", "((0 1) 2)", "((0 1) (2 3))").get(world.size() - 1);
    AtomicInteger calls = new AtomicInteger();
    BinaryOperator<Item> join =
        (a, b) -> new Item(calls.incrementAndGet(), "(" + a.name() + " " + b.name() + ")");
    Item own = new Item(0, "" + rank);
    // This would take any message of the tree's that travelled on the communicator itself.
    int[] stray = new int[1];
    Request open = world.receiveAsync(Data.of(stray), ANY_SOURCE, ANY_TAG);

    assertThat(world.allReduceRecords(Item.class, own, join).name()).isEqualTo(tree);
    assertThat(world.allReduce(calls.get(), Op.SUM)).isEqualTo(world.size() - 1);
    assertThat(calls.get()).isLessThanOrEqualTo(2);
    for (int root = 0; root < world.size(); root++) {
      Item result = world.reduceRecords(Item.class, own, join, root);
      assertThat(result == null ? null : result.name()).isEqualTo(rank == root ? tree : null);
      assertThat(world.treeReduceObjects("" + rank, (a, b) -> "(" + a + " " + b + ")", root))
          .isEqualTo(rank == root ? tree : null);
    }
    StringBuilder text = new StringBuilder("" + rank);
    assertThat(world.treeAllReduceObjects(text, StringBuilder::append))
        .hasToString("0123".substring(0, world.size()));
    assertThat(text).hasToString("" + rank);

    world.send(Data.of(new int[] {42}), rank, TAG);
    open.await();
    assertThat(stray).containsExactly(42);
  }

  @MpiTest(ranks = 4)
  void aFailureInTheTreeReachesEveryRank(Communicator world) {
    int rank = world.rank();
    BinaryOperator<Integer> failsOnRankTwo = (a, b) -> a + b / (a - 2);
    assertThatThrownBy(() -> world.treeAllReduceObjects(rank, failsOnRankTwo))
        .hasMessageContaining("/ by zero");
    Item own = new Item(rank, rank == 3 ? null : "fine");
    assertRefused(
        rank == 3 ? ErrorClass.BUFFER : ErrorClass.OTHER,
        "Item.name is null",
        () -> world.allReduceRecords(Item.class, own, (a, b) -> a));
    assertInStep(world);
  }

  @MpiTest(ranks = 1)
  void whatCannotTravelIsRefusedBeforeAnythingMoves(Communicator world) {
    String cause = "Bag.items is a java.util.List";
    assertRefused(ErrorClass.TYPE, cause, () -> world.sendRecords(Bag.class, List.of(), 0, TAG));
    assertRefused(
        ErrorClass.BUFFER,
        "a double[] is null",
        () -> world.sendRows(double[][].class, new double[2][], 0, TAG));
    assertRefused(
        ErrorClass.RANK, "no rank 1", () -> world.sendRecords(Item.class, items(0, 1), 1, TAG));
    assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();

    Request first = world.sendRecordsAsync(Item.class, items(0, 1), 0, TAG);
    Request second = world.sendRecordsAsync(Item.class, items(1, 1), 0, TAG);
    assertRefused(ErrorClass.TYPE, cause, () -> world.receiveRecords(Bag.class, 0, TAG));
    assertThat(world.receiveRecords(Item.class, 0, TAG)).isEqualTo(items(0, 1));
    assertRefused(
        ErrorClass.TYPE,
        "Other(int id,String title)",
        () -> world.receiveRecords(Other.class, 0, TAG));
    Request.awaitAll(first, second);
  }

  @MpiTest(ranks = 3)
  void aScopeAwaitsRecordsAndLeavingItLosesNone(Mpi mpi, Communicator world) {
    int to = along(world, 1);
    int from = along(world, -1);
    try (RequestScope scope = mpi.scope()) {
      Request sent = world.sendRecordsAsync(Item.class, items(world.rank(), 20_000), to, TAG);
      // No rank receives before the barrier, and on most libraries this send needs its receiver.
      if (scope.awaitAll(Duration.ZERO)) {
        assertThat(sent.isDone()).isTrue();
      }
      world.barrier();
      assertThat(world.receiveRecords(Item.class, from, TAG)).isEqualTo(items(from, 20_000));
      assertThat(
              world.allReduceRecords(
                  Item.class, new Item(1, "a"), (a, b) -> new Item(a.id + b.id, a.name + b.name)))
          .isEqualTo(new Item(3, "aaa"));
      scope.awaitAll();
    }
    Request left;
    try (RequestScope unused = mpi.scope()) {
      left = world.sendRowsAsync(double[][].class, triangle(0, 400), to, TAG);
    }
    assertThat(world.receiveRows(double[][].class, from, TAG)).isDeepEqualTo(triangle(0, 400));
    left.await();
  }

  @MpiTest(ranks = 3, verify = true, libraries = OneLibrary.class)
  void verifyingFindsNoFaultWithRecordsInAScope(Mpi mpi, Communicator world) {
    aScopeAwaitsRecordsAndLeavingItLosesNone(mpi, world);
  }

  @MpiTest(ranks = 3)
  void oneRanksBadPartLeavesNobodyWaiting(Communicator world) {
    boolean bad = world.rank() == 1;
    assertRefused(
        bad ? ErrorClass.TYPE : ErrorClass.OTHER,
        "Bag.items",
        () -> {
          if (bad) {
            world.allGatherRecords(Bag.class, List.of());
          } else {
            world.allGatherRecords(Item.class, items(0, 1));
          }
        });
    assertRefused(
        bad ? ErrorClass.RANK : ErrorClass.OTHER,
        "no rank 3: use 0 to 2 as the destination of Item[id=3",
        () -> world.allToAllRecords(Item.class, items(0, bad ? 4 : 3), Item::id));
    ErrorClass noData = bad ? ErrorClass.BUFFER : ErrorClass.OTHER;
    assertRefused(noData, "is null", () -> world.scatterRows(int[][].class, null, 1));
    assertRefused(noData, "is null", () -> world.broadcastRecords(Item.class, null, 1));
    List<int[][]> parts = perRank(3, to -> bad ? null : new int[1][1]);
    assertRefused(noData, "is null", () -> world.allToAllRows(int[][].class, parts));
    assertInStep(world);
  }

  @MpiTest(ranks = 3)
  void theyWorkBetweenTwoGroups(Communicator world) {
    int rank = world.rank();
    boolean pair = rank < 2;
    try (Communicator side = world.split(pair ? 0 : 1, rank);
        Communicator inter = side.createInter(0, world, pair ? 2 : 0, TAG)) {
      assertThat(inter.scatterRecords(Item.class, items(0, 4), pair ? 0 : ROOT))
          .isEqualTo(pair ? items(2 * rank, 2) : List.of());
      assertThat(inter.allGatherRecords(Item.class, items(rank, 1)))
          .isEqualTo(pair ? items(2, 1) : items(0, 2));
      assertThat(inter.treeAllReduceObjects("r" + rank, String::concat))
          .isEqualTo(pair ? "r2" : "r0r1");
    }
  }
}
