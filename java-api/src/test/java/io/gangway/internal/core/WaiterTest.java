package io.gangway.internal.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gangway.MpiInterruptedException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Waits for requests that, as in MPI, finish only when some thread polls. No engine runs. */
class WaiterTest extends WithOpenGate implements OpenRequests.Source {
  private final Queue<RequestState> arrived = new ConcurrentLinkedQueue<>();
  private long reads;

  @BeforeEach
  void standInForTheLibrary() {
    OpenRequests.alsoPoll(this);
  }

  @AfterEach
  void nobodyIsLeftWaiting() {
    assertFalse(Waiter.anyWaiting() || Waiter.hasDriver());
  }

  @Override
  public int size() {
    return arrived.size();
  }

  @Override
  public int poll(int polls) {
    arrived.remove().finish();
    return 1;
  }

  @Override
  public List<RequestState> snapshot() {
    return List.copyOf(arrived);
  }

  @Override
  public RequestState oldest() {
    return arrived.peek();
  }

  private static List<RequestState> requests(int count) {
    return Stream.generate(() -> new RequestState("test", RequestState.Kind.OTHER))
        .limit(count)
        .toList();
  }

  @Test
  void timeOutAndInterruptLeaveTheRequestOpen() {
    RequestState request = requests(1).get(0);
    assertFalse(Completion.await(request, 1_000_000, true));
    Thread.currentThread().interrupt();
    assertThrows(
        MpiInterruptedException.class, () -> Completion.await(request, Waiter.FOREVER, true));
    assertFalse(Completion.await(request, 1_000_000, false));
    assertTrue(Thread.interrupted(), "every wait keeps the interrupt");
    arrived.add(request);
    assertTrue(Completion.await(request, Waiter.FOREVER, true));
  }

  @Test
  void everyThreadWakesWhoeverDrivesAndHoweverItWaits() throws Exception {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      RequestState shared = requests(1).get(0);
      List<RequestState> all = new ArrayList<>(List.of(shared));
      List<Future<Boolean>> threads = new ArrayList<>();
      for (int thread = 0; thread < 6; thread++) {
        List<RequestState> own = requests(1 + random.nextInt(8));
        int way = random.nextInt(4);
        all.addAll(own);
        threads.add(
            onAnotherThread(
                () -> awaitIn(way, own) && Completion.await(shared, Waiter.FOREVER, true)));
      }
      Collections.shuffle(all, random);
      for (RequestState request : all) {
        Thread.sleep(random.nextInt(8) / 7);
        arrived.add(request);
      }
      for (Future<Boolean> thread : threads) {
        assertTrue(thread.get(), "seed " + seed);
      }
    }
  }

  private static boolean awaitIn(int way, List<RequestState> own) {
    switch (way) {
      case 0 -> Completion.all(own, Waiter.FOREVER);
      case 1 -> {
        for (RequestState request : own) {
          // Giving up again and again passes the driving around.
          while (!Completion.await(request, 50_000, true)) {
            Thread.yield();
          }
        }
      }
      default -> {
        int most = way == 2 ? 1 : own.size();
        int reported = 0;
        for (int found = 1; found > 0; reported += found) {
          found = Completion.some(own, Waiter.FOREVER, most).length;
        }
        assertEquals(own.size(), reported);
      }
    }
    return own.stream().allMatch(RequestState::isDone);
  }

  @Test
  void successesAreReportedOnceAndBeforeFailures() {
    List<RequestState> three = requests(3);
    RuntimeException failure = new IllegalStateException("planted");
    three.get(0).fail(failure);
    three.get(2).finish();
    List<RequestState> list = List.of(three.get(0), three.get(1), three.get(2), three.get(2));
    assertArrayEquals(new int[] {2}, Completion.some(list, 0, 4));
    assertSame(failure, assertThrows(RuntimeException.class, () -> Completion.some(list, 0, 4)));
    assertArrayEquals(new int[0], Completion.some(list, 0, 4));
  }

  @Test
  void drainingLongListReadsEachRequestOnlySoOften() {
    int count = 20_000;
    for (int most : new int[] {1, count}) {
      List<RequestState> all = requests(count);
      List<RequestState> counted =
          new AbstractList<>() {
            @Override
            public RequestState get(int index) {
              reads++;
              return all.get(index);
            }

            @Override
            public int size() {
              return count;
            }
          };
      reads = 0;
      for (int i = 0; i < count; i++) {
        int next = most == 1 ? i : count - 1 - i;
        arrived.add(all.get(next));
        assertArrayEquals(new int[] {next}, Completion.some(counted, Waiter.FOREVER, most));
      }
      assertTrue(reads < 1000L * count, reads + " reads");
    }
  }
}
