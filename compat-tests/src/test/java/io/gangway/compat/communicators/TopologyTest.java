package io.gangway.compat.communicators;

import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Cartesian;
import io.gangway.Cartesian.Shift;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.DistributedGraph;
import io.gangway.ErrorClass;
import io.gangway.Graph;
import io.gangway.Neighbors;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

class TopologyTest {
  @MpiTest(ranks = 1)
  void dimensionsAreBalanced() {
    assertThat(Cartesian.balance(12, 0, 0)).containsExactly(4, 3);
    assertThat(Cartesian.balance(12, 0, 3, 0)).containsExactly(2, 3, 2);
    assertThat(Cartesian.balance(7, 0, 0)).containsExactly(7, 1);
    assertThat(Cartesian.balance(6, 2, 0, 3)).containsExactly(2, 1, 3);
    assertThat(Cartesian.balance(1)).isEmpty();
    for (int[] impossible : new int[][] {{5, 0}, {2, 3}, {-1, 0}, {}, {65_536, 65_536, 0}}) {
      assertRefused(
          ErrorClass.DIMENSIONS, "no grid of 12", () -> Cartesian.balance(12, impossible));
    }
    assertRefused(ErrorClass.DIMENSIONS, "no grid of 0", () -> Cartesian.balance(0, 0));
  }

  @MpiTest(ranks = 4)
  void aGridKnowsItsPlaces(Communicator world) {
    int row = world.rank() / 2;
    int column = world.rank() % 2;
    try (Communicator comm =
            world
                .createCartesian(new int[] {2, 2}, new boolean[] {false, true}, false)
                .orElseThrow();
        Communicator copy = comm.duplicate();
        Communicator slice = comm.subgrid(true, false)) {
      Cartesian grid = copy.cartesian();
      assertThat(grid.dimensions()).containsExactly(2, 2);
      assertThat(grid.periodic()).containsExactly(false, true);
      assertThat(grid.coordinates()).containsExactly(row, column);
      assertThat(grid.coordinates(2)).containsExactly(1, 0);
      assertThat(grid.rank(1, -1)).isEqualTo(3);
      assertThat(grid.shift(0, 1))
          .isEqualTo(row == 0 ? new Shift(NO_RANK, 2 + column) : new Shift(column, NO_RANK));
      assertThat(grid.shift(1, Integer.MAX_VALUE))
          .isEqualTo(new Shift(world.rank() ^ 1, world.rank() ^ 1));
      assertThat(grid.shift(0, Integer.MIN_VALUE)).isEqualTo(new Shift(NO_RANK, NO_RANK));
      assertThat(Members.of(slice, world.rank())).containsExactly(column, 2 + column);
      assertThat(slice.cartesian().periodic()).containsExactly(false);
      assertRefused(ErrorClass.ARGUMENT, "no place [2, 0]", () -> grid.rank(2, 0));
      assertRefused(ErrorClass.ARGUMENT, "no place [0]", () -> grid.rank(0));
      assertRefused(ErrorClass.RANK, "no rank 4", () -> grid.coordinates(4));
      assertRefused(ErrorClass.DIMENSIONS, "no dimension 2", () -> grid.shift(2, 1));
      assertRefused(ErrorClass.DIMENSIONS, "1 flags", () -> comm.subgrid(true));
    }
  }

  @MpiTest
  void aSliceWithoutDimensionsIsEachRankAlone(Communicator world) {
    try (Communicator line =
            world.createCartesian(new int[] {2}, new boolean[1], true).orElseThrow();
        Communicator point = line.subgrid(false)) {
      assertThat(Members.of(point, world.rank())).containsExactly(world.rank());
      assertThat(point.cartesian().dimensions()).isEmpty();
      assertThat(point.cartesian().rank()).isZero();
    }
  }

  @MpiTest(ranks = 3)
  void spareRanksAreLeftOut(Communicator world) {
    int[][] pair = {{1}, {0}};
    OptionalInt place = world.rank() < 2 ? OptionalInt.of(world.rank()) : OptionalInt.empty();
    assertThat(world.mapCartesian(new int[] {2}, new boolean[1])).isEqualTo(place);
    assertThat(world.mapGraph(pair)).isEqualTo(place);
    try (Communicator line =
            world.createCartesian(new int[] {2}, new boolean[1], false).orElse(null);
        Communicator graph = world.createGraph(pair, false).orElse(null)) {
      assertThat(line != null).isEqualTo(place.isPresent());
      assertThat(graph != null).isEqualTo(place.isPresent());
    }
    assertThat(world.createGraph(new int[0][], false)).isEmpty();
  }

  @MpiTest(ranks = 3)
  void aGraphIsReadBack(Communicator world) {
    int[][] oneWay = {{2, 1}, {}, {0, 0, 2}};
    try (Communicator comm = world.createGraph(oneWay, false).orElseThrow()) {
      assertThat(comm.topology()).containsInstanceOf(Graph.class);
      assertThat(comm.graph().adjacency()).isDeepEqualTo(oneWay);
      assertThat(comm.graph().neighbors(2)).containsExactly(0, 0, 2);
      assertThat(comm.graph().sources().ranks()).isEqualTo(oneWay[world.rank()]);
      assertRefused(ErrorClass.RANK, "no node 3", () -> comm.graph().neighbors(3));
      assertRefused(ErrorClass.TOPOLOGY, "createCartesian", comm::cartesian);
      assertRefused(
          ErrorClass.TOPOLOGY, "reverse", () -> comm.neighborAllGather(Data.empty(), Data.empty()));
    }
  }

  @MpiTest(ranks = {1, 3})
  void aDistributedGraphKeepsOrderAndWeights(Communicator world) {
    int rank = world.rank();
    int[] earlier = Members.downFrom(rank);
    int[] later = IntStream.range(rank + 1, world.size()).toArray();
    DistributedGraph plain = new DistributedGraph(Neighbors.of(earlier), Neighbors.of(later));
    DistributedGraph weighted =
        new DistributedGraph(
            Neighbors.weighted(earlier, Arrays.stream(earlier).map(from -> from + rank).toArray()),
            Neighbors.weighted(later, Arrays.stream(later).map(to -> to + rank).toArray()));
    for (DistributedGraph graph : List.of(plain, weighted)) {
      try (Communicator comm =
          world.createDistributedGraph(graph.sources(), graph.destinations(), false)) {
        assertThat(comm.distributedGraph()).isEqualTo(graph);
      }
    }
  }

  @MpiTest(ranks = 3)
  void oneRankMayGiveAllEdges(Communicator world) {
    int count = world.rank() == 1 ? 3 : 0;
    int[] from = Arrays.copyOf(new int[] {0, 2, 0}, count);
    Neighbors to =
        Neighbors.weighted(
            Arrays.copyOf(new int[] {1, 0, 2}, count), Arrays.copyOf(new int[] {5, 6, 7}, count));
    try (Communicator comm = world.createDistributedGraphOfEdges(from, to, false, Map.of())) {
      DistributedGraph graph = comm.distributedGraph();
      assertThat(graph.sources())
          .isEqualTo(
              Neighbors.weighted(
                  new int[] {world.rank() == 0 ? 2 : 0},
                  new int[][] {{6}, {5}, {7}}[world.rank()]));
      assertThat(graph.destinations().ranks())
          .containsExactlyInAnyOrder(new int[][] {{1, 2}, {}, {0}}[world.rank()]);
    }
  }

  @MpiTest(ranks = {1, 3})
  void eachRankMayGiveItsOwnEdge(Communicator world) {
    int size = world.size();
    Neighbors next = Neighbors.of((world.rank() + 1) % size);
    try (Communicator ring =
        world.createDistributedGraphOfEdges(new int[] {world.rank()}, next, false, Map.of())) {
      assertThat(ring.distributedGraph())
          .isEqualTo(new DistributedGraph(Neighbors.of((world.rank() + size - 1) % size), next));
    }
  }

  @MpiTest
  void badArgumentsAreRefused(Communicator world) {
    boolean[] two = new boolean[2];
    Neighbors none = Neighbors.of();
    assertThat(world.topology()).isEmpty();
    assertRefused(ErrorClass.TOPOLOGY, "createCartesian", () -> world.subgrid(true));
    assertRefused(
        ErrorClass.TOPOLOGY,
        "no neighbours",
        () -> world.neighborAllToAll(Data.empty(), Data.empty()));
    assertRefused(
        ErrorClass.DIMENSIONS,
        "more than the 2",
        () -> world.createCartesian(new int[] {65_536, 65_536}, two, false));
    assertRefused(
        ErrorClass.DIMENSIONS,
        "balance",
        () -> world.createCartesian(new int[] {0, 2}, two, false));
    assertRefused(ErrorClass.DIMENSIONS, "2 flags", () -> world.mapCartesian(new int[] {2}, two));
    assertRefused(ErrorClass.ARGUMENT, "3 nodes", () -> world.createGraph(new int[3][0], false));
    assertRefused(ErrorClass.RANK, "no node 1", () -> world.createGraph(new int[][] {{1}}, false));
    assertRefused(
        ErrorClass.RANK,
        "no rank 2",
        () -> world.createDistributedGraph(Neighbors.of(2), none, false));
    assertRefused(
        ErrorClass.ARGUMENT,
        "or neither",
        () ->
            world.createDistributedGraph(none, Neighbors.weighted(new int[0], new int[0]), false));
    assertRefused(
        ErrorClass.ARGUMENT,
        "1 starts",
        () -> world.createDistributedGraphOfEdges(new int[1], none, false, Map.of()));
    assertRefused(
        ErrorClass.ARGUMENT, "negative", () -> Neighbors.weighted(new int[1], new int[] {-1}));
    assertRefused(
        ErrorClass.ARGUMENT, "2 weights", () -> Neighbors.weighted(new int[1], new int[2]));
  }
}
