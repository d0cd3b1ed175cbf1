package io.gangway.internal.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RequestTableTest {
  /** A library whose requests are complete once the test says so. Each has its handle as size. */
  private static final class FakeLibrary implements RequestTable.Tester {
    final Set<Long> complete = new HashSet<>();
    long slotsTested;
    private LongBuffer handles;
    private LongBuffer outcomes;

    @Override
    public int test(
        LongBuffer newHandles,
        LongBuffer newOutcomes,
        int from,
        int count,
        boolean inTurn,
        int polls) {
      handles = newHandles;
      outcomes = newOutcomes;
      assertTrue(count <= RequestTable.PIECE, "the shim has no room for so long a range");
      int done = 0;
      for (int slot = from; slot < from + count && (!inTurn || done == slot - from); slot++) {
        done += report(slot, done);
      }
      return done;
    }

    private int report(int slot, int record) {
      slotsTested++;
      long handle = Math.abs(handles.get(slot));
      if (!complete.remove(handle)) {
        return 0;
      }
      handles.put(slot, 0);
      outcomes.put(record * Outcomes.WORDS, handle);
      outcomes.put(record * Outcomes.WORDS + Outcomes.VERDICT, (long) slot << 34);
      return 1;
    }
  }

  private final FakeLibrary library = new FakeLibrary();
  private final RequestTable table = new RequestTable(library);
  private final Map<Long, RequestState> started = new LinkedHashMap<>();

  private long start() {
    long handle = started.size() + 1L;
    RequestState request = new RequestState("read " + handle, RequestState.Kind.SIZED);
    started.put(handle, request);
    table.admit(0);
    table.add(request, handle % 7 == 0 ? -handle : handle);
    return handle;
  }

  private void start(int count) {
    for (int i = 0; i < count; i++) {
      start();
    }
  }

  @Test
  void testingOneRequestLeavesTheOthersOpen() {
    start(3);
    library.complete.addAll(List.of(1L, 2L));
    assertTrue(table.testInTurn(started.get(2L).slot, 1, 1));
    assertEquals(2, started.get(2L).status().byteSize());
    assertEquals(List.of(started.get(1L), started.get(3L)), table.snapshot());
    assertEquals(3, table.handle(started.get(3L)));
  }

  @Test
  void testingInTurnStopsAtTheFirstOpenRequest() {
    start(4);
    library.complete.addAll(List.of(1L, 2L, 4L));
    assertFalse(table.testInTurn(0, 4, 1));
    assertEquals(List.of(started.get(3L), started.get(4L)), table.snapshot());
    library.complete.add(3L);
    assertTrue(table.testInTurn(2, 2, 1));
    started.forEach((handle, request) -> assertEquals(handle, request.collect().byteSize()));
  }

  @Test
  void everyRequestGetsItsOwnOutcomeOnceWhateverTheOrderOfCalls() {
    Random random = new Random(11);
    List<Long> running = new ArrayList<>();
    Set<Long> released = new HashSet<>();
    for (int step = 0; step < 1500; step++) {
      int amount = random.nextInt(random.nextInt(20) == 0 ? 1500 : 10);
      switch (random.nextInt(6)) {
        case 0, 1 -> {
          for (int i = 0; i < amount; i++) {
            long handle = start();
            running.add(handle);
            if (random.nextInt(10) == 0) {
              started.get(handle).follower = done -> running.add(start());
            }
          }
        }
        case 2, 3 -> {
          for (int i = 0; i < amount && !running.isEmpty(); i++) {
            long handle = running.remove(random.nextInt(running.size()));
            released.add(handle);
            library.complete.add(handle);
          }
        }
        case 4 -> table.poll(1);
        default -> {
          table.sweep(1);
          assertEquals(Set.of(), library.complete, "step " + step);
        }
      }
      assertEquals(running.size() + library.complete.size(), table.size(), "step " + step);
    }
    table.sweep(1);
    assertTrue(released.size() > 10_000 && running.size() > 100, "the walk reaches large tables");
    started.forEach(
        (handle, request) -> {
          assertEquals(released.contains(handle), request.isDone(), request.toString());
          assertEquals(
              handle, request.isDone() ? request.status().byteSize() : table.handle(request));
        });
  }

  @Test
  void droppedRequestsDoNotPileUpWithoutPolls() {
    int most = 0;
    for (int i = 0; i < 50_000; i++) {
      library.complete.add(start());
      most = Math.max(most, table.size());
    }
    assertTrue(most <= RequestTable.PIECE, most + " were open at once");
  }

  @Test
  void stagedBytesBringTheNextSweepForward() {
    library.complete.add(start());
    table.admit(1L << 30);
    assertTrue(started.get(1L).isDone());
  }

  @Test
  void pollsCostTheSameForEachRequestInEitherOrderBehindOneThatNeverEnds() {
    for (boolean forwards : new boolean[] {true, false}) {
      int count = 20_000;
      long listener = start();
      start(count);
      library.slotsTested = 0;
      for (int i = 1; i <= count; i++) {
        long handle = listener + (forwards ? i : count + 1 - i);
        library.complete.add(handle);
        while (!started.get(handle).isDone()) {
          table.poll(1);
        }
      }
      assertTrue(library.slotsTested < 1500L * count, library.slotsTested + " slots were tested");
      assertFalse(started.get(listener).isDone());
    }
  }

  @Test
  void followerThatOutgrowsTheTableDisturbsNoOutcomeOfTheSamePoll() {
    start(3);
    started.get(1L).follower = done -> start(5 * RequestTable.PIECE);
    library.complete.addAll(List.of(1L, 3L));
    table.poll(1);
    assertEquals(3, started.get(3L).status().byteSize());
    assertEquals(2, table.handle(started.get(2L)));
    assertEquals(1 + 5 * RequestTable.PIECE, table.size());
  }

  @Test
  void errorInOneFollowerLosesNoOtherOutcome() {
    start(2);
    Error thrown = new OutOfMemoryError("planted");
    started.get(1L).follower =
        done -> {
          throw thrown;
        };
    library.complete.addAll(List.of(1L, 2L));
    assertSame(thrown, assertThrows(OutOfMemoryError.class, () -> table.poll(1)));
    table.poll(1);
    assertTrue(started.get(1L).isDone() && started.get(2L).isDone());
    assertEquals(0, table.size());
  }

  @Test
  void outcomeThatMeetsAFullHeapIsHandedOutByALaterPoll() {
    start(3);
    int[] shortages = {2};
    started.get(2L).attachment =
        new Attachment() {
          @Override
          public void succeeded(long received) {
            if (shortages[0]-- > 0) {
              throw new OutOfMemoryError("planted");
            }
          }

          @Override
          public void release() {}
        };
    library.complete.addAll(List.of(1L, 2L, 3L));
    assertThrows(OutOfMemoryError.class, () -> table.poll(1));
    assertThrows(OutOfMemoryError.class, () -> table.reserve(5 * RequestTable.PIECE));
    assertFalse(started.get(2L).isDone());
    assertFalse(table.testInTurn(started.get(2L).slot, 2, 1), "it has polled none of its own");
    started.forEach((handle, request) -> assertEquals(handle, request.collect().byteSize()));
    assertEquals(0, table.size());
  }
}
