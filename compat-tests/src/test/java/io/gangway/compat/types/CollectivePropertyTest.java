package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static io.gangway.compat.types.Checks.withCountLimit;
import static io.gangway.compat.types.CollectiveModel.MOVEMENTS;
import static io.gangway.compat.types.CollectiveModel.REDUCTIONS;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.compat.types.Trial.Form;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiTest;
import java.util.Arrays;

/** Every overload of every collective, against {@link CollectiveModel}. */
@AlsoOnUcx
class CollectivePropertyTest {
  /** More rounds explore further, as in {@code -Dgangway.test.jvmArgs=-Drounds=50}. */
  private static final int ROUNDS = Integer.getInteger("rounds", 1);

  @MpiTest(
      ranks = {1, 2, 3, 4},
      timeoutSeconds = 12)
  void blocking(Communicator world) {
    explore(world, Form.BLOCKING);
  }

  @MpiTest(
      ranks = {1, 2, 3, 4},
      timeoutSeconds = 12)
  void asynchronous(Communicator world) {
    explore(world, Form.ASYNC);
  }

  @MpiTest(
      ranks = {1, 2, 3, 4},
      timeoutSeconds = 12)
  void persistent(Communicator world, Mpi mpi) {
    if (mpi.library().supports(Feature.PERSISTENT_COLLECTIVES)) {
      explore(world, Form.PERSISTENT);
    } else {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "needs MPI 4.0", world::barrierInit);
      Data[] parts = new Data[world.size()];
      Arrays.fill(parts, Data.empty());
      assertRefused(
          ErrorClass.UNSUPPORTED_OPERATION, "needs MPI 4.0", () -> world.allToAllInit(parts));
    }
  }

  /** Long messages take other algorithms and protocols, and long arrays may be pinned. */
  @MpiTest(ranks = 2)
  void longMessages(Communicator world) {
    for (int round = 0; round < ROUNDS; round++) {
      all(world, Form.BLOCKING, 20_000, round);
      all(world, Form.ASYNC, 20_000, round);
    }
  }

  @MpiTest(
      ranks = {1, 2, 3},
      timeoutSeconds = 12)
  void largeCounts(Communicator world, Mpi mpi) throws Exception {
    boolean persistent = mpi.library().supports(Feature.PERSISTENT_COLLECTIVES);
    boolean wide = mpi.library().supports(Feature.LARGE_COUNTS);
    withCountLimit(
        3,
        () -> {
          for (int round = 0; round < rounds(world); round++) {
            all(world, Form.BLOCKING, 7, 100 + round);
            all(world, Form.ASYNC, 7, 100 + round);
            if (persistent) {
              CollectiveModel.check(world, MOVEMENTS, Form.PERSISTENT, 7, 100 + round);
            }
            if (wide) {
              CollectiveModel.check(world, REDUCTIONS, Form.PERSISTENT, 7, 100 + round);
            }
          }
          if (persistent && !wide) {
            assertRefused(
                ErrorClass.COUNT,
                "large counts of MPI 4.0",
                () -> world.allReduceInit(Data.of(new int[4]), Op.SUM));
          }
        });
  }

  private static void explore(Communicator world, Form form) {
    for (int round = 0; round < rounds(world); round++) {
      all(world, form, 6, round);
    }
  }

  /** A collective takes milliseconds where ranks outnumber cores. */
  private static int rounds(Communicator world) {
    return ROUNDS * (world.size() <= 2 ? 6 : 1);
  }

  static void all(Communicator world, Form form, int mostItems, long seed) {
    CollectiveModel.check(world, MOVEMENTS, form, mostItems, seed);
    CollectiveModel.check(world, REDUCTIONS, form, mostItems, seed);
  }
}
