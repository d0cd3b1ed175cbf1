package io.gangway.compat.communicators;

import static io.gangway.Communicator.NO_RANK;
import static io.gangway.Communicator.ROOT;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Group;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.Similarity;
import io.gangway.Status;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The low side is world ranks 0 and 1, or 0 alone in a world of two. The high side is the rest. */
class InterCommunicatorTest {
  private Communicator inter;
  private boolean low;
  private int own;
  private int[] local;
  private int[] remote;

  @BeforeEach
  void join(Communicator world) {
    int border = Math.min(2, world.size() - 1);
    inter = Members.twoSides(world, border);
    own = world.rank();
    low = own < border;
    int[] lows = Members.upTo(border);
    int[] highs = IntStream.range(border, world.size()).toArray();
    local = low ? lows : highs;
    remote = low ? highs : lows;
  }

  @AfterEach
  void close() {
    inter.close();
  }

  @MpiTest(ranks = {2, 3})
  void ranksAddressTheOtherSide(Communicator world) {
    assertThat(inter.isInter()).isTrue();
    assertThat(world.isInter()).isFalse();
    assertThat(inter.remoteSize()).isEqualTo(remote.length);
    try (Group all = world.group();
        Group here = inter.group();
        Group there = inter.remoteGroup()) {
      assertThat(here.ranksIn(all)).isEqualTo(local);
      assertThat(there.ranksIn(all)).isEqualTo(remote);
    }
    List<Request> sends =
        IntStream.range(0, remote.length)
            .mapToObj(peer -> inter.sendAsync(ints(own), peer, 3))
            .toList();
    for (int i = 0; i < remote.length; i++) {
      int[] got = new int[1];
      Status status = inter.receive(Data.of(got), Communicator.ANY_SOURCE, 3);
      assertThat(got[0]).isEqualTo(remote[status.source()]);
    }
    Request.awaitAll(sends);
  }

  @MpiTest(ranks = {2, 3})
  void mergingPutsTheHighSideLast() {
    try (Communicator copy = inter.duplicate();
        Communicator merged = copy.merge(low)) {
      assertThat(copy.compare(inter)).isEqualTo(Similarity.CONGRUENT);
      IntStream order =
          IntStream.concat(
              Arrays.stream(low ? remote : local), Arrays.stream(low ? local : remote));
      assertThat(Members.of(merged, own)).isEqualTo(order.toArray());
    }
  }

  @MpiTest(ranks = 3)
  void splitAndCreateWorkOnBothSides() {
    if (own == 1) {
      assertRefused(ErrorClass.COMMUNICATOR, "other side", () -> inter.split(1, 0));
    } else {
      try (Communicator pair = inter.split(0, 0)) {
        assertThat(Members.of(pair, own)).containsExactly(2 - own);
      }
    }
    try (Group here = inter.group();
        Group last = here.include(here.size() - 1);
        Communicator pair = inter.create(last).orElse(null)) {
      assertThat(pair == null ? null : Members.of(pair, own))
          .isEqualTo(own == 0 ? null : new int[] {3 - own});
    }
  }

  @MpiTest(ranks = {2, 3})
  void rootedCollectivesCrossOver() {
    int root = low ? (own == 0 ? ROOT : NO_RANK) : 0;
    int[] word = {own};
    inter.broadcast(Data.of(word), root);
    assertThat(word).containsExactly(low ? own : 0);

    int[] gathered = new int[remote.length];
    inter.gather(ints(own), Data.of(gathered), root);
    assertThat(gathered).isEqualTo(own == 0 ? remote : new int[remote.length]);

    int[] part = {-1};
    inter.scatter(Data.of(remote), Data.of(part), root);
    assertThat(part).containsExactly(low ? -1 : own);
  }

  @MpiTest(ranks = {2, 3})
  void rootedCollectivesCrossBack() {
    int root = low ? 0 : ROOT;
    int[] sum = {-1};
    inter.reduce(ints(own + 10), Data.of(sum), Op.SUM, root);
    assertThat(sum).containsExactly(low ? -1 : Arrays.stream(remote).map(r -> r + 10).sum());

    Blocks growing = Blocks.of(Arrays.stream(remote).map(r -> r + 1).toArray());
    int[] whole = new int[(int) growing.total()];
    int[] mine = IntStream.range(0, own + 1).map(i -> own + 1).toArray();
    inter.gatherAsync(Data.of(mine), Data.of(whole), growing, root).await();
    if (!low) {
      assertThat(whole).isEqualTo(Arrays.copyOf(new int[] {1, 2, 2}, whole.length));
    }
    int[] back = new int[own + 1];
    inter.scatter(Data.of(whole), growing, Data.of(back), root);
    assertThat(back).isEqualTo(low ? mine : new int[own + 1]);
  }

  @MpiTest(ranks = {2, 3})
  void everyoneGetsTheOtherSidesData() {
    inter.barrier();
    assertThat(Members.of(inter, own)).isEqualTo(remote);
    assertThat(inter.allReduce(own + 10, Op.SUM))
        .isEqualTo(Arrays.stream(remote).map(r -> r + 10).sum());

    int[] sent = Arrays.stream(remote).map(to -> 10 * own + to).toArray();
    int[] got = new int[remote.length];
    inter.allToAllAsync(Data.of(sent), Data.of(got)).await();
    assertThat(got).isEqualTo(Arrays.stream(remote).map(from -> 10 * from + own).toArray());

    int[] share = new int[2 / local.length];
    inter.reduceScatter(ints(own + 1, own + 11), Data.of(share), Op.MAX);
    int top = remote[remote.length - 1] + 1;
    assertThat(share)
        .isEqualTo(local.length == 1 ? new int[] {top, top + 10} : new int[] {top + 10 * own});
  }

  @MpiTest
  void whatNeedsOneGroupIsRefused(Communicator world) {
    List<Runnable> calls =
        List.of(
            () -> inter.allReduce(ints(1), Op.SUM),
            () -> inter.allGather(ints(1)),
            () -> inter.scan(ints(1), ints(1), Op.SUM),
            () -> inter.createCartesian(new int[] {1}, new boolean[1], false),
            () -> inter.createGraph(new int[1][0], false),
            () -> inter.createAmong(Group.empty(), 0),
            () -> inter.createInter(0, world, 0, 0),
            () -> inter.spawn(List.of(), 0),
            world::remoteSize,
            world::remoteGroup,
            () -> world.merge(true));
    calls.forEach(call -> assertRefused(ErrorClass.COMMUNICATOR, "inter-communicator", call::run));
    assertRefused(ErrorClass.RANK, "no rank 1", () -> inter.send(ints(1), 1, 0));
    assertRefused(ErrorClass.RANK, "overlap", () -> world.createInter(0, world, 1, 0));
    assertRefused(ErrorClass.RANK, "no rank 2", () -> world.createInter(2, world, 1, 0));
    assertRefused(ErrorClass.RANK, "no rank 7", () -> world.createInter(0, world, 7, 0));
    assertRefused(ErrorClass.TAG, "no tag", () -> world.createInter(0, world, 1, -1));
  }

  @MpiTest
  void disconnectingFinishesSendsButRefusesOpenReceives() {
    Request receive = inter.receiveAsync(ints(0), 0, 1);
    assertRefused(ErrorClass.PENDING, "cancel", inter::disconnect);
    receive.cancel();
    receive.await();
    try (PersistentRequest unused = inter.sendInit(ints(0), 0, 1)) {
      assertRefused(ErrorClass.PENDING, "persistent", inter::disconnect);
    }
    int[] large = new int[200_000];
    if (low) {
      Arrays.fill(large, 7);
      inter.sendAsync(Data.of(large), 0, 2);
    } else {
      inter.receive(Data.of(large), 0, 2);
    }
    inter.disconnect();
    assertThat(large[large.length - 1]).isEqualTo(7);
    assertRefused(ErrorClass.COMMUNICATOR, "closed", inter::barrier);
  }

  private static Data ints(int... values) {
    return Data.of(values);
  }
}
