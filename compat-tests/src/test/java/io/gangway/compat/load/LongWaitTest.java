package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.RankExecutor;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.RequestScope;
import io.gangway.SendMode;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Rank 0 waits for rank 1, which is late, and must leave its core free meanwhile. */
@Tag("slow")
class LongWaitTest {
  /** A spinning wait takes 100. A sleeping one can take 30 where sleeps and yields are costly. */
  static final int MOST_PERCENT = 50;

  /** If the short wait looks busy, the long one decides, since its fixed costs weigh less. */
  private static final int[] LATE_MILLIS = {200, 1_200};

  private static final Duration LONG = Duration.ofMinutes(1);

  private final Data small = Data.of(new int[1]);
  private final Data large = Data.of(new double[1 << 18]);
  private final Map<String, Integer> busy = new TreeMap<>();
  private Communicator world;

  private interface Step {
    void run() throws Exception;
  }

  private interface Delayed {
    void run(Step delay) throws Exception;
  }

  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(libraries = OnePerFamily.class)
  private @interface TwoRankTest {}

  @BeforeEach
  void keep(Communicator communicator) {
    world = communicator;
  }

  @AfterEach
  void assertNoneWasBusy() {
    assertThat(busy).as("waits, with the percentage of a core that each took").isEmpty();
  }

  private void measure(String name, Step waiting, Step late) throws Exception {
    measureAround(
        name,
        waiting,
        delay -> {
          delay.run();
          late.run();
        });
  }

  private void measureAround(String name, Step waiting, Delayed late) throws Exception {
    int percent = 0;
    for (int millis : LATE_MILLIS) {
      world.barrier();
      percent = 0;
      if (world.rank() == 0) {
        CpuClock clock = new CpuClock();
        long start = System.nanoTime();
        waiting.run();
        percent = (int) (100 * clock.nanos() / (System.nanoTime() - start));
      } else {
        late.run(() -> Thread.sleep(millis));
      }
      if (world.allReduce(percent, Op.MAX) <= MOST_PERCENT) {
        return;
      }
    }
    if (world.rank() == 0) {
      busy.put(name, percent);
    }
  }

  private void measureReceive(String name, Step waiting) throws Exception {
    measure(name, waiting, () -> world.send(small, 0, 0));
  }

  private Request post() {
    return world.receiveAsync(small, 1, 0);
  }

  @TwoRankTest
  void receivesAndProbes() throws Exception {
    measureReceive("receive", () -> world.receive(small, 1, 0));
    measure("long receive", () -> world.receive(large, 1, 0), () -> world.send(large, 0, 0));
    measureReceive("probe", () -> world.receive(small, 1, world.probe(1, 0).tag()));
    measureReceive("matchedProbe", () -> world.matchedProbe(1, 0).receive(small));
    measureReceive("receiveArray", () -> world.receiveArray(int[].class, 1, 0));
    measure(
        "receiveObject",
        () -> world.receiveObject(Integer.class, 1, 0),
        () -> world.sendObject(1, 0, 0));
  }

  @TwoRankTest
  void sends() throws Exception {
    measure(
        "synchronous send",
        () -> world.send(small, 1, 0, SendMode.SYNCHRONOUS),
        () -> world.receive(small, 0, 0));
    measure("long send", () -> world.send(large, 1, 0), () -> world.receive(large, 0, 0));
    measure(
        "sendReceive",
        () -> world.sendReceive(small, 1, 0, 1, 0),
        () -> world.sendReceive(small, 0, 0, 0, 0));
  }

  @TwoRankTest
  void requests(Mpi mpi) throws Exception {
    measureReceive("await", () -> post().await());
    measureReceive("await with a time-out", () -> post().await(LONG).orElseThrow());
    measureReceive("awaitAll", () -> Request.awaitAll(post()));
    measureReceive("awaitAny", () -> Request.awaitAny(post()));
    measureReceive("awaitSome", () -> Request.awaitSome(post()));
    measureReceive(
        "scope",
        () -> {
          try (RequestScope scope = mpi.scope()) {
            post();
            scope.awaitAll();
          }
        });
    measure("barrierAsync", () -> world.barrierAsync().await(), () -> world.barrierAsync().await());
  }

  @TwoRankTest
  void persistentRequests() throws Exception {
    try (PersistentRequest receive = world.receiveInit(small, 1, 0)) {
      measureReceive("persistent", () -> receive.start().await());
      try (RequestBatch batch = RequestBatch.of(receive)) {
        measureReceive("batch", () -> batch.start().await());
      }
    }
  }

  private void measureFutures() throws Exception {
    measureReceive("get", () -> post().toFuture().get(1, TimeUnit.MINUTES));
    measureReceive("join of a stage", () -> post().toFuture().thenRun(() -> {}).join());
    measure(
        "join of an object",
        () -> world.receiveObjectAsync(Integer.class, 1, 0).join(),
        () -> world.sendObject(1, 0, 0));
  }

  @TwoRankTest
  void futures() throws Exception {
    measureFutures();
  }

  @MpiTest(environment = "GANGWAY_PROGRESS=manual", libraries = OnePerFamily.class)
  void futuresWithoutTheEngine() throws Exception {
    measureFutures();
  }

  @TwoRankTest
  void severalThreadsAtOnce() throws Exception {
    // The thread outlasts the measurement, so that its time counts.
    ExecutorService thread = Executors.newSingleThreadExecutor();
    measure(
        "two receives",
        () -> {
          Future<?> other = thread.submit(() -> world.receive(Data.empty(), 1, 1));
          world.receive(small, 1, 0);
          other.get();
        },
        () -> {
          world.send(small, 0, 0);
          world.send(Data.empty(), 0, 1);
        });
    thread.shutdown();
  }

  @TwoRankTest
  void anExposureEpoch() throws Exception {
    Window window = Window.allocate(world, Datatype.INT, 1, WindowBounds.UNCHECKED);
    try (Group all = world.group();
        Group other = all.include(1 - world.rank())) {
      measure(
          "Window.await",
          () -> {
            window.post(other);
            window.await();
          },
          () -> {
            window.start(other);
            window.complete();
          });
    }
    window.free();
  }

  @TwoRankTest
  void anExecutorsIdleWorker() throws Exception {
    // The late rank comes first here, and so runs the body. The other only serves.
    try (Communicator reversed = world.split(0, 1 - world.rank())) {
      measureAround(
          "idle worker",
          () -> RankExecutor.run(reversed, executor -> {}),
          delay -> RankExecutor.run(reversed, executor -> delay.run()));
    }
  }
}
