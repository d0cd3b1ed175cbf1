package io.gangway.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Request;
import io.gangway.Window;
import io.gangway.WindowMemory;
import io.gangway.junit.MpiTest;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** A window's memory as a segment. */
class WindowSegmentTest {
  @MpiTest
  void ranksShareSegmentsUntilTheWindowIsFreed(Communicator world) {
    Window window = Window.allocateShared(world, Datatype.INT, 2);
    WindowMemory memory = window.memory(1 - world.rank());
    MemorySegment theirs = Segments.of(memory);
    Data data = Segments.data(theirs, Datatype.INT);
    window.fence();
    Segments.of(window.memory()).copyFrom(MemorySegment.ofArray(new int[] {5, world.rank()}));
    window.fence();
    assertThat(theirs.toArray(JAVA_INT)).containsExactly(5, 1 - world.rank());
    window.free();
    assertThatIllegalStateException().isThrownBy(() -> theirs.get(JAVA_INT, 0));
    assertThatThrownBy(() -> world.send(data, 0, 0)).hasMessageContaining("window freed");
    assertThatThrownBy(() -> Segments.of(memory)).hasMessageContaining("window has been freed");
  }

  @MpiTest
  void freeingStopsAThreadThatIsReading(Communicator world) throws InterruptedException {
    Window window = Window.allocateShared(world, Datatype.INT, 1 << 16);
    MemorySegment own = Segments.of(window.memory());
    CountDownLatch reading = new CountDownLatch(1);
    CompletableFuture<Void> reader =
        CompletableFuture.runAsync(
            () -> {
              while (own.toArray(JAVA_INT).length > 0) {
                reading.countDown();
              }
            });
    reading.await();
    window.free();
    assertThatThrownBy(reader::join).hasCauseInstanceOf(IllegalStateException.class);
  }

  @MpiTest
  void windowIsNotFreedUnderAnOpenRequest(Communicator world) {
    Window window = Window.allocateShared(world, Datatype.INT, 1);
    MemorySegment own = Segments.of(window.memory());
    Request receive = world.receiveAsync(Segments.data(own, Datatype.INT), world.rank(), 0);
    assertThatThrownBy(window::free).hasMessageContaining("still in use");
    world.send(Data.of(new int[] {3}), world.rank(), 0);
    receive.await();
    assertThat(own.get(JAVA_INT, 0)).isEqualTo(3);
    window.free();
    assertThat(own.scope().isAlive()).isFalse();
  }
}
