package io.gangway.compat.communicators;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.AttributeKey;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Duplication;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.Similarity;
import io.gangway.Window;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiTest;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

class ConstructorTest {
  @MpiTest(ranks = {1, 2, 3})
  void aDuplicateHasItsOwnChannel(Communicator world) {
    try (Communicator copy = world.duplicate()) {
      assertThat(copy.compare(world)).isEqualTo(Similarity.CONGRUENT);
      assertThat(copy.compare(copy)).isEqualTo(Similarity.IDENTICAL);
      int next = (world.rank() + 1) % world.size();
      Request first = world.sendAsync(Data.of(new int[] {1}), next, 0);
      Request second = copy.sendAsync(Data.of(new int[] {2}), next, 0);
      int[] got = new int[2];
      copy.receive(Data.of(got).slice(0, 1), Communicator.ANY_SOURCE, 0);
      world.receive(Data.of(got).slice(1, 1), Communicator.ANY_SOURCE, 0);
      Request.awaitAll(first, second);
      assertThat(got).containsExactly(2, 1);
    }
  }

  @MpiTest
  void anAsynchronousDuplicateDoesNotWait(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    if (world.rank() == 1) {
      signals.await("started");
    }
    Duplication pending = world.duplicateAsync();
    if (world.rank() == 0) {
      assertThat(pending.test()).isEmpty();
      signals.raise("started");
    }
    pending.toFuture().join();
    try (Communicator copy = pending.communicator()) {
      assertThat(pending.communicator()).isSameAs(copy);
      assertThat(Members.of(copy, world.rank())).containsExactly(0, 1);
    }
  }

  @MpiTest(ranks = {1, 3})
  void aDuplicateOutlivesAnOriginalThatIsClosedMeanwhile(Communicator world) {
    Communicator original = world.duplicate();
    Duplication pending = original.duplicateAsync(Map.of("mpi_assert_no_any_tag", "true"));
    original.close();
    try (Communicator copy = pending.communicator()) {
      assertThat(Members.of(copy, world.rank())).isEqualTo(Members.upTo(world.size()));
    }
  }

  @MpiTest(ranks = 3, timeoutSeconds = 30)
  void otherCollectivesMayFollowADuplicateThatIsStillOpen(Communicator world) {
    try (Communicator other = world.duplicate()) {
      List<Runnable> followers =
          List.of(
              () -> world.split(world.rank() % 2, 0).close(),
              () -> other.split(world.rank() % 2, 0).close(),
              () -> world.duplicateAsync().communicator().close(),
              () -> Window.allocateShared(world, Datatype.INT, 1).free(),
              () -> {
                int[] sum = {100};
                world.allReduceAsync(Data.of(sum), Op.SUM).await();
                assertThat(sum).containsExactly(300);
              });
      for (Runnable follower : followers) {
        for (int late = 0; late < 2; late++) {
          Duplication pending = world.duplicateAsync();
          // The duplicate gets further on this rank than on the others before the next call.
          pending.await(Duration.ofMillis(world.rank() == late ? 20 : 0));
          follower.run();
          try (Communicator copy = pending.communicator()) {
            assertThat(Members.of(copy, world.rank())).containsExactly(0, 1, 2);
          }
        }
      }
    }
  }

  @MpiTest(ranks = {1, 2, 4})
  void splitOrdersByKey(Communicator world) {
    int rank = world.rank();
    try (Communicator half = world.split(rank % 2, 0);
        Communicator reversed = world.split(9, -rank)) {
      assertThat(Members.of(half, rank)).isEqualTo(Members.withParity(world.size(), rank % 2));
      assertThat(Members.of(reversed, rank)).isEqualTo(Members.downFrom(world.size()));
      boolean alone = world.size() == 1;
      assertThat(reversed.compare(world))
          .isEqualTo(alone ? Similarity.CONGRUENT : Similarity.SIMILAR);
      assertThat(half.compare(world)).isEqualTo(alone ? Similarity.CONGRUENT : Similarity.UNEQUAL);
    }
  }

  @MpiTest(ranks = 3)
  void aRankCanStayOutOfASplit(Communicator world) {
    if (world.rank() == 1) {
      world.splitWithout();
      world.splitSharedWithout();
      return;
    }
    try (Communicator rest = world.split(0, 0);
        Communicator shared = world.splitShared()) {
      assertThat(Members.of(rest, world.rank())).containsExactly(0, 2);
      assertThat(Members.of(shared, world.rank())).containsExactly(0, 2);
    }
  }

  @MpiTest(ranks = {1, 2})
  void ranksOnOneHostShareMemory(Communicator world) {
    try (Communicator host = world.splitShared(-world.rank(), Map.of("unknown", "ignored"))) {
      assertThat(Members.of(host, world.rank())).isEqualTo(Members.downFrom(world.size()));
    }
  }

  @MpiTest
  void splitsByHardwareWhereTheLibraryCan(Communicator world) {
    if (!Mpi.library().supports(Feature.HARDWARE_SPLITS)) {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.0", () -> world.splitByHardware(0));
      return;
    }
    try (Communicator host =
        world.splitByHardware("mpi_shared_memory", -world.rank()).orElseThrow()) {
      assertThat(Members.of(host, world.rank())).containsExactly(1, 0);
    }
    try (Communicator part = world.splitByHardware(0).orElse(null)) {
      assertThat(part == null ? 0 : part.size()).isLessThan(world.size());
    }
  }

  @MpiTest(ranks = {1, 3})
  void createGivesOnlyTheMembersACommunicator(Communicator world) {
    int[] even = Members.withParity(world.size(), 0);
    try (Group all = world.group();
        Group group = all.include(even);
        Communicator made = world.create(group).orElse(null)) {
      assertThat(made != null).isEqualTo(world.rank() % 2 == 0);
      if (made != null) {
        assertThat(Members.of(made, world.rank())).isEqualTo(even);
      }
      assertThat(world.create(Group.empty())).isEmpty();
    }
  }

  @MpiTest(ranks = 3)
  void createAmongNeedsNobodyElse(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    try (Group all = world.group();
        Group pair = all.include(2, 0)) {
      if (world.rank() == 1) {
        signals.await("made2");
        assertThat(world.createAmong(pair, 5)).isEmpty();
        return;
      }
      try (Communicator made = world.createAmong(pair, 5).orElseThrow()) {
        assertThat(Members.of(made, world.rank())).containsExactly(2, 0);
        signals.raise("made" + world.rank());
      }
    }
  }

  @MpiTest
  void namesAreLocalAndBounded(Communicator world, Mpi mpi) {
    assertThat(mpi.world().name()).isEqualTo("MPI_COMM_WORLD");
    String longest = "n".repeat((int) NativeHandles.constant("MPI_MAX_OBJECT_NAME") - 1);
    for (String name : List.of("r\u00e9seau " + world.rank(), "", longest)) {
      world.setName(name);
      assertThat(world.name()).isEqualTo(name);
    }
    assertRefused(ErrorClass.ARGUMENT, "bytes", () -> world.setName(longest + "n"));
    assertRefused(ErrorClass.ARGUMENT, "NUL", () -> world.setName("a\0b"));
  }

  @MpiTest
  void hintsReachTheLibrary(Communicator world) {
    String key = "mpi_assert_no_any_source";
    try (Communicator hinted = world.duplicate(Map.of(key, "true"));
        Communicator later = world.duplicate(Map.of())) {
      assertThat(hinted.hints()).containsEntry(key, "true");
      assertThat(later.hints()).doesNotContainEntry(key, "true");
      later.setHints(Map.of(key, "true"));
      later.setHints(Map.of());
      assertThat(later.hints()).containsEntry(key, "true");
    }
    assertRefused(ErrorClass.INFO_KEY, "0 bytes", () -> world.duplicate(Map.of("", "x")));
    assertRefused(
        ErrorClass.INFO_KEY, "300 bytes", () -> world.setHints(Map.of("k".repeat(300), "x")));
    assertRefused(
        ErrorClass.INFO_VALUE, "\"big\"", () -> world.setHints(Map.of("big", "v".repeat(2000))));
  }

  @MpiTest
  void badArgumentsAreRefused(Communicator world, Mpi mpi) {
    assertRefused(ErrorClass.ARGUMENT, "splitWithout", () -> world.split(-1, 0));
    assertRefused(ErrorClass.COMMUNICATOR, "cannot be closed", mpi.world()::close);
    assertRefused(ErrorClass.COMMUNICATOR, "cannot be closed", mpi.self()::disconnect);
    try (Group all = world.group()) {
      assertRefused(ErrorClass.GROUP, "is not in", () -> mpi.self().create(all));
      assertRefused(ErrorClass.GROUP, "is not in", () -> mpi.self().createAmong(all, 0));
      assertRefused(ErrorClass.TAG, "no tag", () -> world.createAmong(all, Communicator.ANY_TAG));
    }
  }

  @MpiTest
  void aClosedCommunicatorRefusesEverything(Communicator world) {
    Communicator closed = world.createCartesian(new int[] {2}, new boolean[1], false).orElseThrow();
    closed.cartesian();
    closed.close();
    closed.close();
    List<Runnable> uses =
        List.of(
            closed::duplicate,
            closed::duplicateAsync,
            closed::splitShared,
            closed::group,
            closed::name,
            closed::hints,
            closed::topology,
            closed::disconnect,
            () -> closed.split(0, 0),
            () -> closed.setName("x"),
            () -> closed.setHints(Map.of()),
            () -> world.compare(closed),
            () -> closed.subgrid(true),
            () -> closed.mapGraph(new int[1][0]),
            () -> closed.neighborAllGather(Data.of(new int[1]), Data.of(new int[2])),
            () -> closed.attributes().get(AttributeKey.of("x")),
            () -> NativeHandles.toC(closed),
            () -> NativeHandles.toFortran(closed));
    uses.forEach(use -> assertRefused(ErrorClass.COMMUNICATOR, "closed", use::run));
  }

  @MpiTest
  void aDroppedCommunicatorHangsNobody(Communicator world) {
    Communicator copy = world.duplicate();
    if (world.rank() == 0) {
      WeakReference<Communicator> dropped = new WeakReference<>(copy);
      copy = null;
      System.gc();
      assertThat(dropped.get()).isNull();
    }
    assertThat(Members.of(world, world.rank())).containsExactly(0, 1);
    if (copy != null) {
      copy.close();
    }
  }

  @MpiTest(ranks = 1)
  void closingGivesTheLibrarysResourcesBack(Communicator world) {
    // The MPICH family has room for 2,048 communicators.
    for (int i = 0; i < 2_100; i++) {
      try (Communicator copy = world.duplicate()) {
        assertThat(copy.size()).isOne();
      }
    }
  }
}
