package io.gangway.compat.onesided;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Window;
import io.gangway.WindowMemory;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Loops over a window's accessors, once the optimising compiler has moved their checks out. */
class CompiledAccessTest {
  private static final int CELLS = 1 << 17;

  /** Long enough for a loop to have been compiled, and to be running again. */
  private static final long COMPILED_MILLIS = 250;

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(jvmArgs = "-XX:TieredStopAtLevel=4", libraries = OnePerFamily.class)
  private @interface OptimisedTest {}

  private static final List<Consumer<WindowMemory>> SPINS =
      List.of(
          memory -> {
            while (memory.getIntAt(0) == 0) {}
          },
          memory -> {
            double first = memory.getDoubleAt(0);
            for (long i = 0; i < Long.MAX_VALUE && memory.getDoubleAt(0) == first; i++) {}
          },
          memory -> {
            for (long sum = 0; sum == 0; ) {
              for (int i = 0; i < 64; i++) {
                sum += memory.getLongAt(i);
              }
            }
          });

  private static Window zeroed(Communicator world) {
    Window window = Window.allocateShared(world, Datatype.LONG, CELLS);
    window.memory().write(0, Data.of(new long[CELLS]));
    world.barrier();
    return window;
  }

  private static void onNewThread(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
  }

  @OptimisedTest
  void aSpinSeesAnotherRanksStore(Communicator world) throws Exception {
    for (Consumer<WindowMemory> spin : SPINS) {
      Window window = zeroed(world);
      WindowMemory memory = window.memory(0);
      CompletableFuture<Void> seen = CompletableFuture.completedFuture(null);
      if (world.rank() == 0) {
        seen =
            CompletableFuture.runAsync(() -> spin.accept(memory), CompiledAccessTest::onNewThread);
      }
      Thread.sleep(COMPILED_MILLIS);
      assertThat(seen.isDone()).isEqualTo(world.rank() != 0);
      world.barrier();
      if (world.rank() == 1) {
        memory.setLongAt(0, 1);
      }
      seen.get(20, TimeUnit.SECONDS);
      world.barrier();
      window.free();
    }
  }

  @OptimisedTest
  void freeingStopsALoopOnAnotherThread(Communicator world) throws Exception {
    assertFreeingStops(world, CompiledAccessTest::onNewThread);
  }

  @OptimisedTest
  void freeingStopsALoopOnAVirtualThread(Communicator world) throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need JDK 21");
    assertFreeingStops(
        world,
        (ExecutorService)
            Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null));
  }

  private static void assertFreeingStops(Communicator world, Executor threads) throws Exception {
    Consumer<WindowMemory> sweep =
        memory -> {
          while (true) {
            for (int i = 0; i < CELLS; i++) {
              memory.setLongAt(i, i);
            }
          }
        };
    for (Consumer<WindowMemory> loop : List.of(SPINS.get(0), sweep, sweep)) {
      Window window = zeroed(world);
      WindowMemory memory = window.memory();
      CompletableFuture<Throwable> end =
          CompletableFuture.supplyAsync(() -> catchThrowable(() -> loop.accept(memory)), threads);
      Thread.sleep(COMPILED_MILLIS);
      window.free();
      assertThat(end.get(20, TimeUnit.SECONDS)).hasMessageContaining("the window has been freed");
    }
  }
}
