package io.gangway.compat.communicators;

import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Blocks;
import io.gangway.Buffers;
import io.gangway.Cartesian;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.Neighbors;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.Topology;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Runs each collective in each form on each kind of topology, and compares it with a model. */
class NeighborCollectiveTest {
  private static final int UNTOUCHED = -1;

  @MpiTest(ranks = {1, 2, 4})
  void onAGridWithEdges(Communicator world) {
    check(
        world
            .createCartesian(Cartesian.balance(world.size(), 0, 0), new boolean[2], false)
            .orElseThrow());
  }

  @MpiTest(ranks = 3)
  void onARing(Communicator world) {
    check(world.createCartesian(new int[] {3}, new boolean[] {true}, true).orElseThrow());
  }

  @MpiTest(ranks = 3)
  void onAStar(Communicator world) {
    check(world.createGraph(new int[][] {{2, 1}, {0}, {0}}, false).orElseThrow());
  }

  @MpiTest(ranks = {1, 2, 3})
  void onOneWayEdges(Communicator world) {
    int[] later = IntStream.range(world.rank() + 1, world.size()).toArray();
    check(
        world.createDistributedGraph(
            Neighbors.of(Members.downFrom(world.rank())), Neighbors.of(later), false));
  }

  /** In a ring of one or two, both neighbours are one rank, and only the order tells them apart. */
  @MpiTest(ranks = {1, 2})
  void onARingThatMeetsItself(Communicator world) {
    int rank = world.rank();
    int other = world.size() - 1 - rank;
    try (Communicator ring =
        world
            .createCartesian(new int[] {world.size()}, new boolean[] {true}, false)
            .orElseThrow()) {
      Data send = Data.of(new int[] {10 * rank, 10 * rank + 1});
      Blocks ones = Blocks.of(1, 1);
      int[] expected = {10 * other + 1, 10 * other};
      inEachForm(
          expected,
          into -> ring.neighborAllToAll(send, into),
          into -> ring.neighborAllToAllAsync(send, into),
          into -> ring.neighborAllToAllInit(send, into));
      checkUneven(ring, expected, send, ones, ones);
      Data longerBackwards = Data.of(new int[] {rank, rank, 5 + rank});
      checkUneven(
          ring,
          new int[] {5 + other, other, other},
          longerBackwards,
          Blocks.of(2, 1),
          Blocks.of(1, 2));
    }
  }

  @MpiTest
  void dataThatDoesNotFitIsRefused(Communicator world) {
    try (Communicator line =
        world.createCartesian(new int[] {2}, new boolean[1], false).orElseThrow()) {
      Data two = Data.of(new int[2]);
      Data three = Data.of(new int[3]);
      assertRefused(ErrorClass.COUNT, "equally", () -> line.neighborAllGather(two, three));
      assertRefused(ErrorClass.COUNT, "equally", () -> line.neighborAllToAll(three, two));
      assertRefused(
          ErrorClass.COUNT, "room for parts of 4", () -> line.neighborAllGather(three, two));
      assertRefused(
          ErrorClass.COUNT,
          "parts of 8 bytes",
          () -> line.neighborAllToAll(Data.of(new int[4]), two));
      assertRefused(
          ErrorClass.COUNT,
          "3 blocks",
          () -> line.neighborAllGather(two, three, Blocks.of(1, 1, 1)));
      assertRefused(
          ErrorClass.COUNT,
          "outside",
          () -> line.neighborAllToAll(two, Blocks.of(1, 2), three, Blocks.of(1, 2)));
      assertRefused(
          ErrorClass.BUFFER,
          "read-only",
          () -> line.neighborAllToAll(two, Data.of(Buffers.ints(2).asReadOnlyBuffer())));
    }
  }

  private static void check(Communicator comm) {
    try (comm) {
      int rank = comm.rank();
      Topology topology = comm.topology().orElseThrow();
      int[] from = topology.sources().ranks();
      int[] to = topology.destinations().ranks();

      Data part = to.length == 0 ? Data.empty() : Data.of(new int[] {rank, rank});
      inEachForm(
          parts(from, peer -> 2, peer -> peer),
          into -> comm.neighborAllGather(part, into),
          into -> comm.neighborAllGatherAsync(part, into),
          into -> comm.neighborAllGatherInit(part, into));

      Data even = Data.of(parts(to, peer -> 2, peer -> 10 * rank + peer));
      inEachForm(
          parts(from, peer -> 2, peer -> 10 * peer + rank),
          into -> comm.neighborAllToAll(even, into),
          into -> comm.neighborAllToAllAsync(even, into),
          into -> comm.neighborAllToAllInit(even, into));

      IntUnaryOperator bySource = peer -> Math.max(peer, 0) + 1;
      Blocks in = Blocks.of(Arrays.stream(from).map(bySource).toArray());
      Data own = Data.of(parts(new int[] {rank}, bySource, peer -> rank));
      inEachForm(
          parts(from, bySource, peer -> peer),
          into -> comm.neighborAllGather(own, into, in),
          into -> comm.neighborAllGatherAsync(own, into, in),
          into -> comm.neighborAllGatherInit(own, into, in));

      Blocks out = Blocks.of(Arrays.stream(to).map(peer -> rank + 1).toArray());
      Data uneven = Data.of(parts(to, peer -> rank + 1, peer -> 10 * rank + peer));
      checkUneven(comm, parts(from, bySource, peer -> 10 * peer + rank), uneven, out, in);
    }
  }

  /** The v and the w form of the all-to-all. */
  private static void checkUneven(
      Communicator comm, int[] expected, Data send, Blocks out, Blocks in) {
    inEachForm(
        expected,
        into -> comm.neighborAllToAll(send, out, into, in),
        into -> comm.neighborAllToAllAsync(send, out, into, in),
        into -> comm.neighborAllToAllInit(send, out, into, in));
    Data[] parts = cut(send, out);
    inEachForm(
        expected,
        into -> comm.neighborAllToAll(parts, cut(into, in)),
        into -> comm.neighborAllToAllAsync(parts, cut(into, in)),
        into -> comm.neighborAllToAllInit(parts, cut(into, in)));
  }

  private static Data[] cut(Data data, Blocks blocks) {
    return IntStream.range(0, blocks.size())
        .mapToObj(i -> data.slice(blocks.displacement(i), blocks.count(i)))
        .toArray(Data[]::new);
  }

  /** For each peer, its value as many times as its count says. */
  private static int[] parts(int[] peers, IntUnaryOperator count, IntUnaryOperator value) {
    return Arrays.stream(peers)
        .flatMap(
            peer ->
                IntStream.range(0, count.applyAsInt(peer))
                    .map(i -> peer == NO_RANK ? UNTOUCHED : value.applyAsInt(peer)))
        .toArray();
  }

  private static void inEachForm(
      int[] expected,
      Consumer<Data> blocking,
      Function<Data, Request> async,
      Function<Data, PersistentRequest> persistent) {
    int[] got = new int[expected.length];
    Data into = Data.of(got);
    Consumer<Runnable> verify =
        call -> {
          Arrays.fill(got, UNTOUCHED);
          call.run();
          assertThat(got).isEqualTo(expected);
        };
    verify.accept(() -> blocking.accept(into));
    verify.accept(() -> async.apply(into).await());
    if (!Mpi.library().supports(Feature.PERSISTENT_COLLECTIVES)) {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.0", () -> persistent.apply(into));
      return;
    }
    try (PersistentRequest prepared = persistent.apply(into)) {
      verify.accept(() -> prepared.start().await());
      verify.accept(() -> prepared.start().await());
    }
  }
}
