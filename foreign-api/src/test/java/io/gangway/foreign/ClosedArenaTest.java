package io.gangway.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.FileMode;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.ParallelFile;
import io.gangway.PersistentRequest;
import io.gangway.RecordType;
import io.gangway.Request;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** An arena that is closed before an operation, or during one. */
class ClosedArenaTest {
  /** Long enough for a message that waits for its receiver. */
  private static final int INTS = 1 << 17;

  private static final List<Function<MemorySegment, Data>> WRAPPERS =
      List.of(
          segment -> Segments.data(segment, Datatype.INT),
          segment -> Data.of(ordered(segment), Datatype.INT),
          segment -> Data.of(ordered(segment).asIntBuffer()),
          segment -> Segments.data(segment, Datatype.INT).strided(0, 4, 1, 2));

  private static final List<Supplier<Arena>> ARENAS = List.of(Arena::ofConfined, Arena::ofShared);

  private static ByteBuffer ordered(MemorySegment segment) {
    return segment.asByteBuffer().order(ByteOrder.nativeOrder());
  }

  private static Data ints(Arena arena, int count) {
    return Segments.data(arena.allocate(JAVA_INT, count), Datatype.INT);
  }

  private static Data closed(int count) {
    try (Arena arena = Arena.ofConfined()) {
      return ints(arena, count);
    }
  }

  private static void assertRefused(Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOf(MpiException.class)
        .hasMessageContaining("arena has been closed");
  }

  private static void assertHeld(Arena arena) {
    assertThatIllegalStateException().isThrownBy(arena::close).withMessageContaining("acquired");
  }

  @MpiTest(ranks = 1)
  void callsRefuseDataWhoseArenaIsClosed(Communicator world, Path folder) {
    ParallelFile file =
        ParallelFile.open(
            world, folder.resolve("file"), FileMode.CREATE, FileMode.READ, FileMode.WRITE);
    Data sound = Data.of(new int[INTS]);
    List<Consumer<Data>> calls =
        List.of(
            data -> world.send(data, 0, 0),
            data -> world.sendAsync(data, 0, 0).await(),
            data -> world.receive(data, 0, 0),
            data -> world.receiveAsync(data, 0, 0).await(),
            data -> world.sendInit(data, 0, 0).close(),
            data -> world.sendReceive(sound, 0, 0, data, 0, 0),
            data -> world.broadcast(data, 0),
            data -> world.allReduceAsync(data, Op.SUM).await(),
            data -> data.copyTo(sound),
            data -> file.writeAt(0, data),
            data -> file.readAt(0, data));
    for (Function<MemorySegment, Data> wrapper : WRAPPERS) {
      Data used;
      Data fresh;
      try (Arena arena = Arena.ofConfined()) {
        used = wrapper.apply(arena.allocate(JAVA_INT, INTS));
        fresh = wrapper.apply(arena.allocate(JAVA_INT, INTS));
        world.sendReceive(used, 0, 0, sound, 0, 0);
      }
      calls.forEach(call -> assertRefused(() -> call.accept(used)));
      calls.forEach(call -> assertRefused(() -> call.accept(fresh)));
    }
    file.close();
    assertRefused(() -> Window.create(world, closed(4), WindowBounds.EXCHANGED));
    assertThat(world.tryProbe(0, 0)).isEmpty();
  }

  @MpiTest(ranks = 1)
  void refusedCallLetsGoOfItsOtherArena(Communicator world) {
    Arena arena = Arena.ofConfined();
    Data open = ints(arena, 4);
    assertRefused(() -> world.allReduce(open, closed(4), Op.SUM));
    assertRefused(() -> world.sendReceive(open, 0, 0, closed(4), 0, 0));
    arena.close();
    assertThat(arena.scope().isAlive()).isFalse();
  }

  @MpiTest(ranks = 1)
  void viewsEndWithTheArena() {
    record Cell(int value) {}
    RecordType<Cell> cells = RecordType.of(Cell.class);
    Arena arena = Arena.ofConfined();
    MemorySegment segment = arena.allocateFrom(JAVA_INT, 1, 2, 3);
    Data data = Segments.data(segment, Datatype.INT).slice(1, 2);
    Data records = data.as(cells.datatype());
    ByteBuffer buffer = data.buffer();
    MemorySegment again = Segments.of(data);
    assertThat(buffer.getInt(0)).isEqualTo(2);
    assertThat(again.toArray(JAVA_INT)).containsExactly(2, 3);
    assertThat(cells.get(records, 1)).isEqualTo(new Cell(3));
    arena.close();
    assertThatIllegalStateException().isThrownBy(() -> buffer.getInt(0));
    assertThatIllegalStateException().isThrownBy(() -> again.get(JAVA_INT, 0));
    assertRefused(() -> cells.get(records, 1));
    assertRefused(() -> Segments.data(segment, Datatype.INT));
  }

  @MpiTest
  void openRequestKeepsItsArenaOpen(Communicator world) {
    int other = 1 - world.rank();
    for (Supplier<Arena> arenas : ARENAS) {
      for (Function<MemorySegment, Data> wrapper : WRAPPERS) {
        Arena arena = arenas.get();
        MemorySegment got = arena.allocate(JAVA_INT, INTS);
        Request receive = world.receiveAsync(wrapper.apply(got), other, 0);
        assertHeld(arena);
        world.barrier();
        world.send(Data.of(new int[] {7}), other, 0);
        receive.await();
        assertThat(got.get(JAVA_INT, 0)).isEqualTo(7);
        arena.close();
      }
    }
  }

  @MpiTest
  void anotherThreadCompletesForAConfinedArena(Communicator world) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment cells = arena.allocateFrom(JAVA_INT, 1, 2, 3, 4);
      Data data = Segments.data(cells, Datatype.INT);
      Request sum = world.allReduceAsync(data.strided(0, 2, 1, 2), Op.SUM);
      CompletableFuture.runAsync(sum::await).join();
      assertThat(cells.toArray(JAVA_INT)).containsExactly(2, 2, 6, 4);
      assertThatThrownBy(() -> CompletableFuture.runAsync(() -> world.receive(data, 0, 0)).join())
          .hasMessageContaining("confined to another thread");
    }
  }

  @MpiTest
  void blockedCallKeepsItsArenaOpen(Communicator world) throws InterruptedException {
    int other = 1 - world.rank();
    Arena arena = Arena.ofShared();
    Data data = ints(arena, INTS);
    Thread receiver = new Thread(() -> world.receive(data, other, 0));
    receiver.start();
    while (!isAwaiting(receiver)) {
      Thread.sleep(1);
    }
    assertHeld(arena);
    world.barrier();
    world.send(Data.of(new int[INTS]), other, 0);
    receiver.join();
    arena.close();
  }

  private static boolean isAwaiting(Thread thread) {
    return List.of(thread.getStackTrace()).stream()
        .anyMatch(frame -> frame.getMethodName().equals("awaitPending"));
  }

  @MpiTest(ranks = 1)
  void cancelledAndPersistentRequestsLetGo(Communicator world) {
    Arena arena = Arena.ofConfined();
    Data data = ints(arena, 1);
    Request unmatched = world.receiveAsync(data, 0, 0);
    unmatched.cancel();
    assertThat(unmatched.await().isCancelled()).isTrue();
    try (PersistentRequest prepared = world.receiveInit(data, 0, 0)) {
      assertHeld(arena);
      Request started = prepared.start();
      world.send(Data.of(new int[] {5}), 0, 0);
      started.await();
      assertThat(data.buffer().getInt(0)).isEqualTo(5);
    }
    arena.close();
  }

  @MpiTest
  void windowAndItsAccessesKeepTheirArenasOpen(Communicator world) {
    Arena exposed = Arena.ofConfined();
    Arena local = Arena.ofConfined();
    Window window = Window.create(world, ints(exposed, 4), WindowBounds.EXCHANGED);
    window.fence();
    window.get(ints(local, 4), 1 - world.rank(), 0);
    assertHeld(local);
    window.fence();
    local.close();
    assertHeld(exposed);
    window.free();
    exposed.close();
  }

  @MpiTest
  void regionIsHeldUntilTheOtherRanksKnowOfItsEnd(Communicator world) {
    Arena arena = Arena.ofConfined();
    Data region = ints(arena, 4);
    Window.dynamic(world)
        .use(
            window -> {
              window.attach(region);
              assertHeld(arena);
              window.exchangeRegions();
              window.detach(region);
              assertHeld(arena);
              window.exchangeRegions();
              arena.close();
            });
  }
}
