package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.Peruse;
import io.gangway.Peruse.Event;
import io.gangway.Peruse.Kind;
import io.gangway.Request;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiTest;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** Java subscribers, in a job that records no trace. */
class PeruseTest {
  static final String NEEDS_PERUSE =
      "needs an Open MPI configured with --enable-peruse, given through GANGWAY_TEST_MPIRUN";

  private static final int LARGE = 1 << 20;

  private static void assumePeruse() {
    assumeTrue(Mpi.library().supports(Feature.PERUSE), NEEDS_PERUSE);
  }

  @MpiTest
  void aLibraryWithoutPeruseSaysWhatIsNeeded(Communicator world) {
    assumeFalse(Mpi.library().supports(Feature.PERUSE), "this library has PERUSE");

    assertThatThrownBy(() -> Peruse.subscribe(world, event -> {}))
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("--enable-peruse");
  }

  @MpiTest
  void aSubscriberSeesTheStepsOfItsCommunicatorsMessages(Communicator world, Path folder) {
    assumePeruse();
    List<Event> events = new CopyOnWriteArrayList<>();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Data data = Data.of(Buffers.doubles(LARGE / Double.BYTES));
    Signals signals = new Signals(folder);
    long start = System.nanoTime();
    try (Communicator other = world.duplicate();
        Peruse.Subscription unusedOther = Peruse.subscribe(other, event -> {});
        Peruse.Subscription subscription =
            Peruse.subscribe(
                world,
                event -> {
                  threads.add(Thread.currentThread());
                  events.add(event);
                })) {
      if (world.rank() == 0) {
        signals.await("posted");
        world.send(data, 1, 5);
        other.send(data, 1, 6);
      } else {
        Request receive = world.receiveAsync(data, 0, 5);
        signals.raise("posted");
        receive.await();
        other.receive(data, 0, 6);
      }
      assertThat(subscription.lost()).isZero();
    }

    assertThat(threads).hasSize(1).doesNotContain(Thread.currentThread());
    assertThat(events).map(Event::tag).contains(5).doesNotContain(6);
    assertThat(events)
        .map(Event::nanoTime)
        .isSorted()
        .allMatch(time -> time >= start && time <= System.nanoTime());
    Event first = events.stream().filter(event -> event.tag() == 5).findFirst().orElseThrow();
    assertThat(first)
        .isEqualTo(
            new Event(
                Kind.REQ_ACTIVATE,
                first.nanoTime(),
                first.id(),
                world.rank() == 1,
                1 - world.rank(),
                5,
                LARGE));
    assertThat(events.stream().filter(event -> event.id() == first.id()).map(Event::kind))
        .containsSubsequence(Kind.REQ_ACTIVATE, Kind.REQ_XFER_BEGIN, Kind.REQ_COMPLETE);
    if (world.rank() == 1) {
      assertThat(events)
          .map(Event::kind)
          .containsSubsequence(
              Kind.REQ_INSERT_IN_POSTED_Q, Kind.MSG_ARRIVED, Kind.MSG_MATCH_POSTED_REQ);
    }
  }

  @MpiTest
  void aListenerMayCallMpi(Communicator world, Mpi mpi) {
    assumePeruse();
    AtomicInteger sum = new AtomicInteger();
    try (Peruse.Subscription unused =
        Peruse.subscribe(world, event -> sum.addAndGet(mpi.self().allReduce(1, Op.SUM)))) {
      world.barrier();
    }
    assertThat(sum).hasPositiveValue();
  }

  @MpiTest
  void pollingRaisesNoFloodOfEvents(Communicator world) {
    assumePeruse();
    List<Event> events = new CopyOnWriteArrayList<>();
    try (Peruse.Subscription unused = Peruse.subscribe(world, events::add)) {
      for (int i = 0; i < 1000; i++) {
        assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG)).isEmpty();
      }
    }
    assertThat(events.stream().filter(event -> event.peer() == Communicator.ANY_SOURCE))
        .hasSizeBetween(2, 10)
        .allMatch(event -> event.tag() == Communicator.ANY_TAG);
  }

  @MpiTest(ranks = 1)
  void aSlowListenerLosesEventsAndDelaysNoMessage(Communicator world) {
    assumePeruse();
    Semaphore mayGoOn = new Semaphore(0);
    Data out = Data.of(Buffers.bytes(8));
    Data in = Data.of(Buffers.bytes(8));
    Peruse.Subscription subscription =
        Peruse.subscribe(world, event -> mayGoOn.acquireUninterruptibly());
    try (subscription) {
      for (int i = 0; i < 50_000; i++) {
        world.sendReceive(out, 0, 1, in, 0, 1);
      }
      mayGoOn.release(Integer.MAX_VALUE);
    }
    assertThat(subscription.lost()).isPositive();
  }

  @MpiTest(ranks = 1)
  void aListenerThatThrowsGetsNoMoreEvents(Communicator world) {
    assumePeruse();
    AtomicInteger calls = new AtomicInteger();
    try (Peruse.Subscription unused =
        Peruse.subscribe(
            world,
            event -> {
              throw new IllegalStateException("planted failure " + calls.incrementAndGet());
            })) {
      world.sendReceive(Data.of(new int[1]), 0, 1, Data.of(new int[1]), 0, 1);
    }
    assertThat(calls).hasValue(1);
  }
}
