package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.ParallelFile;
import io.gangway.PersistentRequest;
import io.gangway.RequestBatch;
import io.gangway.RequestScope;
import io.gangway.SendMode;
import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rank 0 repeats a call for as long as it throws {@link OutOfMemoryError}, wherever in the call
 * that happens. The call must take effect exactly once.
 */
@Tag("slow")
class TightHeapTest {
  private static final String SMALL_HEAP = "-Xmx16m";
  private static final String EXACT_COLLECTOR = "-XX:+UseSerialGC";
  private static final int LAST_TAG = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Keeps the compiler from leaving out the allocation of a result. */
  private Object kept;

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(
      jvmArgs = {SMALL_HEAP, EXACT_COLLECTOR},
      libraries = OneLibrary.class)
  private @interface TightTest {}

  /**
   * Runs the call in new scopes: first freely, to load its classes, and then until it has met a
   * full heap, which other threads' garbage can prevent. Returns how often it has succeeded.
   */
  private static int repeat(Mpi mpi, int bytes, Runnable call) {
    int runs = 0;
    for (int failures = 0; failures == 0; runs++) {
      try (RequestScope scope = mpi.scope()) {
        if (runs == 0) {
          call.run();
        } else {
          failures = Heap.squeeze(bytes, call);
        }
        assertThat(scope.awaitAll(PATIENCE)).as("the scope's requests have finished").isTrue();
      }
    }
    return runs;
  }

  private static void assertSends(Mpi mpi, Communicator world, int each, int bytes, Runnable call) {
    int[] expected = new int[1];
    if (world.rank() == 0) {
      expected[0] = each * repeat(mpi, bytes, call);
      world.send(Data.of(expected), 1, LAST_TAG);
      return;
    }
    int messages = 0;
    for (; world.probe(0, Communicator.ANY_TAG).tag() != LAST_TAG; messages++) {
      world.receiveArray(byte[].class, 0, Communicator.ANY_TAG);
    }
    world.receive(Data.of(expected), 0, LAST_TAG);
    assertThat(messages).isEqualTo(expected[0]);
  }

  private static PersistentRequest[] sends(Communicator world, int count, SendMode mode) {
    PersistentRequest[] sends = new PersistentRequest[count];
    Arrays.setAll(sends, tag -> world.sendInit(Data.of(new byte[1]), 1, tag, mode));
    return sends;
  }

  @TightTest
  void theFirstSendOfAScope(Mpi mpi, Communicator world) {
    Data data = Data.of(new byte[1]);
    assertSends(mpi, world, 1, 0, () -> kept = world.sendAsync(data, 1, 0));
  }

  @TightTest
  void startAll(Mpi mpi, Communicator world) {
    PersistentRequest[] sends = sends(world, 3, SendMode.SYNCHRONOUS);
    assertSends(mpi, world, sends.length, 0, () -> kept = PersistentRequest.startAll(sends));
    Arrays.stream(sends).forEach(PersistentRequest::close);
  }

  @TightTest
  void aBatchOfBufferedSends(Mpi mpi, Communicator world) {
    mpi.attachSendBuffer(1 << 10);
    try (RequestBatch batch = RequestBatch.of(sends(world, 2, SendMode.BUFFERED))) {
      assertSends(mpi, world, 2, 0, () -> kept = batch.start());
    } finally {
      mpi.detachSendBuffer();
    }
  }

  @TightTest
  void aStringTooLongToLeaveAtOnce(Mpi mpi, Communicator world) {
    String text = "x".repeat(5_000);
    assertSends(mpi, world, 1, text.length(), () -> world.sendString(text, 1, 0));
    assertSends(mpi, world, 1, text.length(), () -> kept = world.sendStringAsync(text, 1, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"send", "receive"})
  void theFirstLongWait(String call) {
    JobResult result =
        OneLibrary.launcher()
            .job()
            .jvmArgs(SMALL_HEAP, EXACT_COLLECTOR)
            .timeLimit(Duration.ofSeconds(60))
            .java(2, FirstWaitJob.class, call)
            .run();
    assertThat(result.stdout().lines()).as(result.output()).contains("[1, 2, 3]");
    assertThat(result.exitCode()).as(result.output()).isZero();
  }

  @TightTest
  void aBroadcast(Mpi mpi, Communicator world) {
    int[] last = {0};
    Data data = Data.of(last);
    if (world.rank() == 0) {
      int runs = repeat(mpi, 0, () -> kept = world.broadcastAsync(data, 0));
      world.broadcastAsync(Data.of(new int[] {runs}), 0).await();
      return;
    }
    int broadcasts = -1;
    for (; last[0] == 0; broadcasts++) {
      world.broadcastAsync(data, 0).await();
    }
    assertThat(broadcasts).isEqualTo(last[0]);
  }

  @TightTest
  void aWriteAtTheFilePointer(Mpi mpi, Path folder) {
    if (mpi.world().rank() == 0) {
      Path path = folder.resolve("ones");
      ParallelFile file = ParallelFile.open(mpi.self(), path, FileMode.CREATE, FileMode.WRITE);
      Data one = Data.of(new byte[] {'1'});
      int runs = repeat(mpi, 0, () -> kept = file.writeAsync(one));
      file.close();
      assertThat(path).hasContent("1".repeat(runs));
    }
  }

  @TightTest
  void theFirstMessageToAPeerOfANewCommunicator(Communicator world) {
    Data data = Data.of(new int[1]);
    try (Communicator reversed = world.split(0, -world.rank())) {
      if (world.rank() == 0) {
        send(world, data, 0);
        Heap.squeeze(0, () -> send(reversed, data, 0));
        send(reversed, data, LAST_TAG);
      } else {
        world.receive(data, 0, 0);
        assertThat(reversed.receive(data, 1, Communicator.ANY_TAG).tag()).isZero();
        assertThat(reversed.receive(data, 1, Communicator.ANY_TAG).tag()).isEqualTo(LAST_TAG);
      }
    }
  }

  private static void send(Communicator comm, Data data, int tag) {
    comm.send(data, 1 - comm.rank(), tag);
  }

  @TightTest
  void aReceiveWithNoRoomForItsStatusSaysThatItsMessageHasCome(Communicator world) {
    int last = 5;
    if (world.rank() == 1) {
      // A new tag takes a new status.
      IntStream.rangeClosed(0, last).forEach(tag -> world.send(Data.of(new int[] {tag}), 0, tag));
      return;
    }
    int[] got = new int[1];
    Data room = Data.of(got);
    MpiException[] refusal = new MpiException[1];
    Runnable receive =
        () -> {
          try {
            kept = world.receive(room, 1, Communicator.ANY_TAG);
          } catch (MpiException e) {
            refusal[0] = e;
          }
        };
    receive.run();
    world.probe(1, last);
    for (int tag = 1; tag <= last; tag++) {
      Heap.squeeze(0, receive);
      assertThat(got).containsExactly(tag);
    }
    assertThat(refusal[0]).hasMessageContaining("has been received");
    assertThat(refusal[0].errorClass()).isEqualTo(ErrorClass.NO_MEMORY);
  }
}
