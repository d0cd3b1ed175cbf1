package io.gangway.compat.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import io.gangway.junit.MpiTest;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Real messages of more than 2^31 items. Each rank needs 2 GiB, and the library as much again. */
@Tag("slow")
@EnabledIfSystemProperty(
    named = "gangway.test.large",
    matches = "true",
    disabledReason = "needs 8 GiB and minutes for each library: pass -Dgangway.test.large=true")
class LargeCountTest {
  private static final long COUNT = (1L << 31) + 24;
  private static final long[] SPOTS = {0, (1L << 30) + 1, (1L << 31) - 1, 1L << 31, COUNT - 1};

  /** One test, because faulting in the memory costs more than sending it. */
  @MpiTest(timeoutSeconds = 240)
  void countsAndTotalsPastAnInt(Communicator world) {
    int rank = world.rank();
    Data data = Data.allocate(Datatype.INT8, COUNT);

    mark(data, rank == 0 ? 10 : 0);
    if (rank == 0) {
      world.send(data, 1, 0);
    } else {
      assertThat(world.receive(data, 0, 0).count()).isEqualTo(COUNT);
    }
    assertThat(marks(data)).containsExactly(10, 11, 12, 13, 14);

    mark(data, 20 + 10 * rank);
    world.broadcast(data, 1);
    assertThat(marks(data)).containsExactly(30, 31, 32, 33, 34);

    mark(data, 16 + 48 * rank);
    world.allReduce(data, Op.BITWISE_OR);
    assertThat(marks(data)).containsExactly(80, 81, 82, 83, 84);

    // Each count fits an int, and their total does not.
    mark(data, 40 + 10 * rank);
    world.gather(rank == 0 ? data : data.slice(COUNT / 2, COUNT / 2), 0);
    assertThat(marks(data)).containsExactly(50 - 10 * (1 - rank), 51 - 10 * (1 - rank), 52, 53, 54);

    // A displacement that does not fit.
    mark(data, 60 + 10 * rank);
    Blocks far = Blocks.of(new long[] {1, 1}, new long[] {0, COUNT - 1});
    world.gather(rank == 0 ? data : data.slice(COUNT - 1, 1), far, 0);
    assertThat(marks(data)).endsWith(63 + 10 * rank, 74);

    // A count that does not fit.
    mark(data, 80 + 10 * rank);
    world.allGather(data, Blocks.of(new long[] {1, COUNT - 1}));
    assertThat(marks(data)).containsExactly(80, 91, 92, 93, 94);
  }

  private static void mark(Data data, int first) {
    for (int i = 0; i < SPOTS.length; i++) {
      data.slice(SPOTS[i], 1).buffer().put((byte) (first + i));
    }
  }

  private static int[] marks(Data data) {
    return Arrays.stream(SPOTS).mapToInt(spot -> data.slice(spot, 1).buffer().get()).toArray();
  }
}
