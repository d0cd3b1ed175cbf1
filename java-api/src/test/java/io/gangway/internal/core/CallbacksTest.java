package io.gangway.internal.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CallbacksTest {
  private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

  private final List<Thread> made = new CopyOnWriteArrayList<>();
  private final List<Throwable> uncaught = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger ran = new AtomicInteger();
  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private volatile boolean gateIsWanted;
  private Callbacks pool = poolThatKeepsThreads(200 * MILLISECOND);

  private Callbacks poolThatKeepsThreads(long nanos) {
    return new Callbacks(this::newThread, () -> gateIsWanted, nanos);
  }

  private Thread newThread(Runnable task) {
    if (refusals.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      throw new OutOfMemoryError("no room for a thread");
    }
    Thread thread = new Thread(task);
    thread.setUncaughtExceptionHandler((unused, thrown) -> uncaught.add(thrown));
    made.add(thread);
    return thread;
  }

  private List<Thread> workers() {
    return made.stream().filter(thread -> thread.getName().equals("gangway-callback")).toList();
  }

  private long liveWorkers() {
    return workers().stream().filter(Thread::isAlive).count();
  }

  private static void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      LockSupport.parkNanos(MILLISECOND);
    }
  }

  private void submit(int times, Runnable action) {
    for (int i = 0; i < times; i++) {
      pool.submit(
          () -> {
            action.run();
            ran.incrementAndGet();
          });
    }
  }

  private void assertAllRun(int count) {
    until(pool::isIdle);
    assertThat(ran).hasValue(count);
  }

  private void blockUntilTheLastRuns(int count) {
    submit(count, release::join);
    pool.submit(() -> release.complete(null));
    assertAllRun(count);
  }

  @Test
  void isIdleOnlyWhileNothingIsQueuedOrRunning() {
    Link<Runnable> prepared =
        pool.prepare(() -> until(() -> ran.incrementAndGet() > 0 && release.isDone()));
    assertThat(pool.isIdle()).isTrue();
    pool.submit(prepared);
    assertThat(pool.isIdle()).isFalse();
    until(() -> ran.get() > 0);
    assertThat(pool.isIdle()).isFalse();
    release.complete(null);
    until(pool::isIdle);
  }

  @Test
  void callbacksThatBlockBrieflyShareFewThreads() {
    submit(1_000, () -> LockSupport.parkNanos(5 * MILLISECOND));
    assertAllRun(1_000);
    assertThat(workers()).hasSizeBetween(2, 4 * Callbacks.EAGER);
  }

  @Test
  void callbacksThatWaitAtTheGateShareFewThreads() throws InterruptedException {
    gateIsWanted = true;
    submit(2_000, release::join);
    until(() -> workers().size() >= Callbacks.EAGER);
    Thread.sleep(300);
    assertThat(workers()).hasSizeLessThan(2 * Callbacks.EAGER);
    release.complete(null);
    assertAllRun(2_000);
  }

  @Test
  void callbacksMayWaitForALaterOne() {
    blockUntilTheLastRuns(4 * Callbacks.EAGER);
  }

  @Test
  void callbacksMayWaitForALaterOneWhileTheGateIsHeld() {
    gateIsWanted = true;
    blockUntilTheLastRuns(Callbacks.EAGER);
  }

  @Test
  void surplusThreadsEndBesideATrickleOfWorkAndTheRestAfterIt() {
    blockUntilTheLastRuns(2 * Callbacks.EAGER);
    while (liveWorkers() > 2) {
      pool.submit(() -> {});
      until(pool::isIdle);
    }
    until(() -> liveWorkers() == 0);
    submit(1, () -> {});
    assertAllRun(2 * Callbacks.EAGER + 1);
  }

  @Test
  void aCallbackRunsAlthoughThreadsCannotBeMadeAtFirst() {
    Link<Runnable> prepared = pool.prepare(ran::incrementAndGet);
    refusals.set(3);
    pool.submit(prepared);
    assertAllRun(1);
    assertThat(refusals).hasValue(0);
  }

  @Test
  void aPoolThatCouldNotStartSaysSoAndStartsLater() {
    refusals.set(1);
    assertThatThrownBy(() -> submit(1, () -> {})).isInstanceOf(OutOfMemoryError.class);
    assertThat(pool.isIdle()).isTrue();
    submit(1, () -> {});
    assertAllRun(1);
  }

  private static Runnable lackingMemory(int times) {
    AtomicInteger left = new AtomicInteger(times);
    return () -> {
      if (left.getAndDecrement() > 0) {
        throw new OutOfMemoryError("the heap is full");
      }
    };
  }

  @Test
  void aCallbackThatLacksMemoryRunsAgain() {
    submit(1, lackingMemory(2));
    assertAllRun(1);
    assertThat(uncaught).isEmpty();
  }

  @Test
  void callbacksThatThrowAreReportedAndStopNoOthers() {
    for (int i = 0; i < 2 * Callbacks.EAGER; i++) {
      pool.submit(() -> List.of().get(0));
      submit(1, () -> {});
    }
    assertAllRun(2 * Callbacks.EAGER);
    until(() -> uncaught.size() == 2 * Callbacks.EAGER);
  }

  @Test
  void anInterruptDoesNotReachTheNextCallback() {
    submit(
        500,
        () -> {
          assertThat(Thread.currentThread().isInterrupted()).isFalse();
          Thread.currentThread().interrupt();
        });
    assertAllRun(500);
  }

  @Test
  void onTheCallersThreadCallbacksRunInOrderAndNoneIsLost() {
    pool.keepOnCallersThread();
    List<Integer> order = new ArrayList<>();
    Link<Runnable> twice = pool.prepare(() -> order.add(1));
    pool.submit(twice);
    pool.submit(twice);
    submit(1, lackingMemory(1));
    pool.submit(() -> order.add(2));
    assertThatThrownBy(pool::runDue).isInstanceOf(OutOfMemoryError.class);
    assertThat(pool.isIdle()).isFalse();
    pool.runDue();
    assertThat(order).containsExactly(1, 2);
    assertThat(ran).hasValue(1);
    assertThat(pool.isIdle()).isTrue();
    assertThat(made).isEmpty();
  }

  @Test
  void everyCallbackRunsOnceWhileThreadsComeAndGo() {
    pool = poolThatKeepsThreads(MILLISECOND / 10);
    int each = 2_000;
    AtomicIntegerArray runs = new AtomicIntegerArray(3 * each);
    IntStream.range(0, 3)
        .mapToObj(
            seed ->
                CompletableFuture.runAsync(
                    () -> submitInBursts(runs, seed * each, each),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    until(pool::isIdle);
    assertThat(IntStream.range(0, runs.length()).map(runs::get).distinct()).containsExactly(1);
    assertThat(uncaught).isEmpty();
  }

  /** Waits for the last callback of each burst, so that no later one can hide a lost wake-up. */
  private void submitInBursts(AtomicIntegerArray runs, int from, int count) {
    SplittableRandom random = new SplittableRandom(from);
    for (int i = from; i < from + count; i++) {
      int index = i;
      pool.submit(() -> runs.incrementAndGet(index));
      if (random.nextInt(20) == 0) {
        until(() -> runs.get(index) > 0);
        LockSupport.parkNanos(random.nextLong(MILLISECOND / 4));
      }
    }
  }
}
