package io.gangway.compat.core;

import static io.gangway.compat.core.Fixtures.inThread;
import static io.gangway.compat.core.Fixtures.next;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.Request;
import io.gangway.Status;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;

/** Many threads, a million messages and forced collections: nothing lost, reordered or leaked. */
@Tag("slow")
class StressTest {
  private static final int THREADS = 8;
  private static final int WINDOW = 50;
  private static final int WINDOWS = 1_000_000 / (2 * THREADS * WINDOW);
  private static final int LARGEST = 70_000;
  private static final int HEADER = 2 * Integer.BYTES;

  @MpiTest(libraries = OnePerFamily.class, timeoutSeconds = 300)
  void aMillionMessagesArriveInOrder(Mpi mpi, Communicator world) throws Exception {
    List<WeakReference<Object>> memory = new CopyOnWriteArrayList<>();
    List<Fixtures.Started<Integer>> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int tag = i;
      threads.add(inThread(() -> exchange(world, tag, memory)));
    }
    int received = 0;
    for (Fixtures.Started<Integer> thread : threads) {
      received += thread.get();
      thread.thread().join();
    }
    assertThat(world.allReduce(received, Op.SUM)).isEqualTo(1_000_000);
    assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG)).isEmpty();
    assertThat(mpi.progress().openRequests()).isZero();
    System.gc();
    assertThat(memory).isNotEmpty().allMatch(reference -> reference.get() == null);
  }

  private static int exchange(Communicator world, int tag, List<WeakReference<Object>> memory) {
    SplittableRandom random = new SplittableRandom(100L * world.rank() + tag);
    int other = next(world);
    byte[] noise = Fixtures.pattern(2 * LARGEST, tag);
    ByteBuffer[] out = new ByteBuffer[WINDOW];
    ByteBuffer[] in = new ByteBuffer[WINDOW];
    for (ByteBuffer[] side : List.of(out, in)) {
      Arrays.setAll(side, i -> i % 2 == 0 ? Buffers.bytes(LARGEST) : ByteBuffer.allocate(LARGEST));
      Arrays.stream(side).forEach(buffer -> memory.add(new WeakReference<>(buffer)));
    }
    int sent = 0;
    int received = 0;
    for (int window = 0; window < WINDOWS; window++) {
      Request[] sends = new Request[WINDOW];
      for (int i = 0; i < WINDOW; i++) {
        int size = random.nextInt(random.nextInt(200) == 0 ? LARGEST - HEADER : 200);
        ByteBuffer message = out[i].clear().order(ByteOrder.BIG_ENDIAN).position(HEADER);
        message.put(noise, random.nextInt(LARGEST), size).flip();
        message.putInt(0, sent++).putInt(Integer.BYTES, checksum(message, HEADER + size));
        sends[i] = world.sendAsync(Data.of(message), other, tag);
      }
      int style = random.nextInt(4);
      Request[] receives = new Request[WINDOW];
      if (style < 2) {
        Arrays.setAll(receives, i -> world.receiveAsync(Data.of(in[i]), other, tag));
      }
      for (int i = 0; i < WINDOW; i++) {
        Status status =
            switch (style) {
              case 0 -> receives[i].await();
              case 1 -> i == 0 ? receives[i].toFuture().join() : receives[i].await();
              case 2 -> world.receive(Data.of(in[i]), other, tag);
              default -> world.matchedProbe(other, tag).receive(Data.of(in[i]));
            };
        ByteBuffer message = in[i].order(ByteOrder.BIG_ENDIAN);
        if (message.getInt(0) != received++
            || message.getInt(Integer.BYTES) != checksum(message, (int) status.count())) {
          throw new AssertionError("message " + (received - 1) + " with tag " + tag + " is wrong");
        }
      }
      Request.awaitAll(sends);
      if (window % 400 == 50 * tag) {
        System.gc();
      }
    }
    return received;
  }

  private static int checksum(ByteBuffer message, int end) {
    CRC32C crc = new CRC32C();
    crc.update(message.slice(HEADER, end - HEADER));
    return (int) crc.getValue();
  }
}
