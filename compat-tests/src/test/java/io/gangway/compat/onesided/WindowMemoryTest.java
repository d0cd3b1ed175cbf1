package io.gangway.compat.onesided;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.gangway.AttributeKey;
import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Group;
import io.gangway.Window;
import io.gangway.WindowAssertion;
import io.gangway.WindowBounds;
import io.gangway.WindowMemory;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

class WindowMemoryTest {
  @MpiTest(ranks = {1, 2, 3})
  void ranksReadEachOthersSharedMemoryDirectly(Communicator world) {
    Window window = Window.allocateShared(world, Datatype.DOUBLE, world.rank());
    window.lockAll(WindowAssertion.NO_CHECK);
    for (int i = 0; i < world.rank(); i++) {
      window.memory().setDoubleAt(i, world.rank() + i / 2.0);
    }
    window.sync();
    world.barrier();
    window.sync();
    for (int rank = 0; rank < world.size(); rank++) {
      WindowMemory memory = window.memory(rank);
      assertThat(memory.byteSize()).isEqualTo(8L * rank);
      for (int i = 0; i < rank; i++) {
        double[] fetched = new double[1];
        window.get(Data.of(fetched), rank, i);
        window.flush(rank);
        assertThat(memory.getDoubleAt(i)).isEqualTo(rank + i / 2.0).isEqualTo(fetched[0]);
      }
      int past = rank;
      assertRefused(ErrorClass.RMA_RANGE, "outside", () -> memory.getDoubleAt(past));
      assertRefused(
          ErrorClass.RMA_RANGE, "outside", () -> window.get(Data.of(new double[1]), past, past));
    }
    window.unlockAll();
    assertThat(window.flavor()).isEqualTo(Window.Flavor.SHARED);
    window.free();
  }

  @MpiTest(ranks = 1)
  void accessorsAgreeWithTheBytes(Communicator world) {
    Window window = Window.allocate(world, 32, 4, WindowBounds.SAME, Map.of());
    WindowMemory memory = window.memory();
    memory.setByteAt(0, (byte) -1);
    memory.setByteAt(1, (byte) 2);
    memory.setShortAt(1, (short) -3);
    memory.setCharAt(2, Character.MAX_VALUE);
    memory.setCharAt(3, 'x');
    memory.setIntAt(2, -5);
    memory.setFloatAt(3, -6.5f);
    memory.setLongAt(2, Long.MIN_VALUE + 7);
    memory.setDoubleAt(3, -8.25);
    ByteBuffer expected = Buffers.bytes(32).put((byte) -1).put((byte) 2).putShort((short) -3);
    expected.putChar(Character.MAX_VALUE).putChar('x').putInt(-5).putFloat(-6.5f);
    expected.putLong(Long.MIN_VALUE + 7).putDouble(-8.25).flip();
    ByteBuffer actual = Buffers.bytes(32);
    memory.read(0, Data.of(actual));

    assertThat(actual).isEqualTo(expected);
    assertThat(memory.getByteAt(0)).isEqualTo((byte) -1);
    assertThat(memory.getShortAt(1)).isEqualTo((short) -3);
    assertThat(memory.getCharAt(2)).isEqualTo(Character.MAX_VALUE);
    assertThat(memory.getIntAt(2)).isEqualTo(-5);
    assertThat(memory.getFloatAt(3)).isEqualTo(-6.5f);
    assertThat(memory.getLongAt(2)).isEqualTo(Long.MIN_VALUE + 7);
    assertThat(memory.getDoubleAt(3)).isEqualTo(-8.25);
    assertThat(memory.displacementUnit()).isEqualTo(4);
    assertThat(memory.address()).isPositive();
    for (long index : new long[] {-1, 4, 1L << 61, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertRefused(ErrorClass.RMA_RANGE, "outside", () -> memory.setLongAt(index, 0));
    }
    for (long offset : new long[] {-1, 25, Long.MAX_VALUE, Long.MIN_VALUE}) {
      assertRefused(
          ErrorClass.RMA_RANGE, "outside", () -> memory.write(offset, Data.of(new int[2])));
    }
    window.free();
  }

  @MpiTest(ranks = 1, libraries = OnePerFamily.class)
  void aWindowMayPassTwoGibibytes(Communicator world) {
    long count = (1L << 28) + 2;
    Window window = Window.allocate(world, Datatype.LONG, count, WindowBounds.SAME);
    window.lock(0);
    window.put(Data.of(new long[] {1, 2, 3, 4}), 0, count - 4);
    window.unlock(0);
    long[] copied = new long[4];
    window.memory().read((count - 4) * Long.BYTES, Data.of(copied));
    assertThat(copied).containsExactly(1, 2, 3, 4);
    assertThat(window.memory().getLongAt(count - 1)).isEqualTo(4);
    window.free();
  }

  @MpiTest
  void threadsThatTouchTheMemoryWhileItIsFreedGetAnException(Communicator world) throws Exception {
    Data bulk = Data.of(new long[1 << 17]);
    List<Consumer<WindowMemory>> touches =
        List.of(
            memory -> memory.setLongAt(5, memory.getLongAt(70_000)),
            memory -> memory.write(0, bulk));
    for (int round = 0; round < 6; round++) {
      Window window = Window.allocateShared(world, Datatype.LONG, bulk.count());
      WindowMemory memory = window.memory(1 - world.rank());
      Consumer<WindowMemory> touch = touches.get(round % 2);
      CountDownLatch touching = new CountDownLatch(1);
      CompletableFuture<Throwable> end =
          CompletableFuture.supplyAsync(
              () ->
                  catchThrowable(
                      () -> {
                        while (true) {
                          touch.accept(memory);
                          touching.countDown();
                        }
                      }));
      touching.await();
      window.free();
      assertThat(end.get(30, TimeUnit.SECONDS)).hasMessageContaining("the window has been freed");
      assertRefused(ErrorClass.WINDOW, "freed", memory::address);
    }
  }

  @MpiTest
  void describesItself(Communicator world) {
    Data cells = Data.of(Buffers.shorts(3 + world.rank()));
    Window window =
        Window.create(world, cells, 6, WindowBounds.EXCHANGED, Map.of("no_locks", "true"));
    window.setName("halo");
    assertThat(window.name()).isEqualTo("halo");
    assertThat(window.hints()).containsEntry("no_locks", "true");
    window.setHints(Map.of("no_locks", "false"));
    assertThat(window.hints()).containsEntry("no_locks", "false");
    assertThat(window.flavor()).isEqualTo(Window.Flavor.CREATED);
    assertThat(window.isUnified()).isTrue();
    assertThat(window.memory().byteSize()).isEqualTo(cells.byteSize());
    assertThat(window.memory().displacementUnit()).isEqualTo(6);
    try (Group own = window.group();
        Group all = world.group()) {
      assertThat(own.ranksIn(all)).containsExactly(0, 1);
    }
    List<String> deleted = new ArrayList<>();
    AttributeKey<String> key = AttributeKey.of("owner", value -> null, deleted::add);
    window.attributes().set(key, "solver");
    assertThat(window.attributes().get(key)).contains("solver");
    window.free();
    assertThat(deleted).containsExactly("solver");
  }
}
