package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.TAG;
import static io.gangway.compat.core.Fixtures.inThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Message;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.junit.MpiTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Closing a communicator that is still in use. */
class ClosingTest {
  private static final int PATIENCE_SECONDS = 10;

  @MpiTest(ranks = {1, 2})
  void threadsThatWaitForTheirOwnRankAreReleased(Communicator world) throws Exception {
    Communicator copy = world.duplicate();
    int self = copy.rank();
    List<Callable<Object>> waits =
        List.of(
            () -> copy.receive(Data.of(new int[1]), self, 0),
            () -> copy.receive(Data.of(new int[1 << 20]), self, 1),
            () -> copy.matchedProbe(self, 2),
            () -> copy.receiveObject(String.class, self, 3));
    List<Fixtures.Started<Object>> receivers =
        waits.stream().map(wait -> inThread(wait).blockedIn("Waiter.await")).toList();
    Fixtures.Started<Object> sender =
        inThread(Executors.callable(() -> copy.send(Data.empty(), self, 4, SendMode.SYNCHRONOUS)));
    sender.blockedIn("Waiter.await");
    copy.close();
    for (Fixtures.Started<Object> receiver : receivers) {
      assertThatThrownBy(() -> receiver.result().get(PATIENCE_SECONDS, TimeUnit.SECONDS))
          .hasCauseInstanceOf(MpiException.class)
          .hasMessageContaining("has been closed");
    }
    sender.result().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  @MpiTest(ranks = {1, 2})
  void messagesUnderWayStillArrive(Communicator world) {
    int[] got = new int[300];
    List<Request> open = new ArrayList<>();
    try (Communicator copy = world.duplicate()) {
      for (int i = 0; i < got.length; i++) {
        open.add(copy.receiveAsync(Data.of(got).slice(i, 1), copy.rank(), TAG));
      }
      for (int i = 0; i < got.length; i++) {
        open.add(copy.sendAsync(Data.of(new int[] {i}), copy.rank(), TAG));
      }
    }
    Request.awaitAll(open);
    assertThat(got).isEqualTo(IntStream.range(0, got.length).toArray());
  }

  @MpiTest
  void aMessageThatIsLeftWhileAnotherIsClaimedReachesNoLaterCommunicator(Communicator world) {
    Communicator copy = world.duplicate();
    int other = Fixtures.next(world);
    copy.send(Data.empty(), other, 0);
    copy.send(Data.empty(), other, 1);
    Message claimed = copy.matchedProbe(other, 0);
    copy.probe(other, 1);
    copy.close();
    claimed.receive(Data.empty());
    try (Communicator later = world.duplicate()) {
      assertThat(later.tryProbe(other, Communicator.ANY_TAG)).isEmpty();
    }
  }

  @MpiTest(ranks = 1)
  void busyThreadsEachGetTheirResultOrAnException(Communicator world) throws Exception {
    for (int round = 0; round < 10; round++) {
      Communicator copy = world.duplicate();
      AtomicInteger exchanges = new AtomicInteger();
      List<Fixtures.Started<Object>> threads =
          IntStream.range(0, 4)
              .mapToObj(tag -> inThread(() -> exchangeForEver(copy, tag, exchanges)))
              .toList();
      Fixtures.until(() -> exchanges.get() > 50);
      copy.close();
      for (Fixtures.Started<Object> thread : threads) {
        assertThatThrownBy(() -> thread.result().get(PATIENCE_SECONDS, TimeUnit.SECONDS))
            .hasCauseInstanceOf(MpiException.class)
            .hasMessageContaining("has been closed");
      }
    }
  }

  private static Object exchangeForEver(Communicator comm, int tag, AtomicInteger exchanges) {
    int[] out = new int[tag == 0 ? 40_000 : 1];
    int[] in = new int[out.length];
    while (true) {
      out[0] = exchanges.incrementAndGet();
      Request send = comm.sendAsync(Data.of(out), 0, tag);
      try {
        if (tag < 2) {
          comm.receive(Data.of(in), 0, tag);
        } else {
          comm.matchedProbe(0, tag).receive(Data.of(in));
        }
      } finally {
        assertThat(send.await(Duration.ofSeconds(PATIENCE_SECONDS / 2))).isPresent();
      }
      assertThat(in[0]).isEqualTo(out[0]);
    }
  }
}
