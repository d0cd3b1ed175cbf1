package io.gangway.compat.objects;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.ANY_TAG;
import static io.gangway.Communicator.NO_RANK;
import static io.gangway.Communicator.ROOT;
import static io.gangway.compat.objects.Samples.ARRAY_TYPES;
import static io.gangway.compat.objects.Samples.TAG;
import static io.gangway.compat.objects.Samples.along;
import static io.gangway.compat.objects.Samples.array;
import static io.gangway.compat.objects.Samples.assertInStep;
import static io.gangway.compat.objects.Samples.perRank;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Message;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@AlsoOnUcx
class SelfSizingTest {
  private static final String TEXT = "Grüße, 世界 🚢";

  @MpiTest(ranks = {1, 2})
  void everyArrayTypeArrivesAtItsLength(Communicator world) throws Exception {
    for (Class<?> type : ARRAY_TYPES) {
      for (int length : new int[] {0, 1, 40_000}) {
        Object own = array(type, length, world.rank());
        Data data = (Data) Data.class.getMethod("of", type).invoke(null, own);
        Request sent = world.sendAsync(data, along(world, 1), TAG);
        Object received = world.receiveArray(type, ANY_SOURCE, ANY_TAG);
        assertThat(received).isEqualTo(array(type, length, along(world, -1)));
        sent.await();
      }
    }
    assertThat(world.receiveArray(int[].class, NO_RANK, TAG)).isEmpty();
  }

  @MpiTest
  void threadsThatShareATagEachGetWholeMessages(Communicator world) throws Exception {
    int messages = 60;
    if (world.rank() == 0) {
      for (int length = 0; length < messages; length++) {
        world.send(Data.of((int[]) array(int[].class, 50 * length, length)), 1, TAG);
      }
      return;
    }
    Callable<int[]> receive = () -> world.receiveArray(int[].class, 0, TAG);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Integer> lengths = new ArrayList<>();
    for (Future<int[]> received : threads.invokeAll(perRank(messages, i -> receive))) {
      int length = received.get().length / 50;
      assertThat(received.get()).isEqualTo(array(int[].class, 50 * length, length));
      lengths.add(length);
    }
    threads.shutdown();
    assertThat(lengths).containsExactlyInAnyOrderElementsOf(perRank(messages, i -> i));
  }

  @MpiTest(ranks = 1)
  void aMessageThatIsNoSuchArrayIsNotLost(Communicator world) {
    Request sent = world.sendStringAsync("thirteen long", 0, TAG);
    assertRefused(
        ErrorClass.TYPE, "String[] is not", () -> world.receiveArray(String[].class, 0, TAG));
    assertRefused(ErrorClass.RANK, "no rank 1", () -> world.receiveArray(int[].class, 1, TAG));
    assertRefused(ErrorClass.TYPE, "13 bytes", () -> world.receiveArray(double[].class, 0, TAG))
        .hasMessageContaining("double");
    Message message = world.matchedProbe(0, TAG);
    assertRefused(ErrorClass.TYPE, "13 bytes", () -> message.receiveArray(short[].class))
        .hasMessageContaining("short[]");
    assertThat(message.receiveString()).isEqualTo("thirteen long");
    sent.await();
    sent = world.sendAsync(Data.of(new short[] {4, 5}), 0, TAG);
    assertThat(world.matchedProbe(0, TAG).receiveArray(short[].class)).containsExactly(4, 5);
    sent.await();
  }

  @MpiTest(ranks = {1, 3})
  void stringsTravelWhole(Communicator world) {
    for (String text : List.of("", "a\0b\r\n", TEXT.repeat(10_000))) {
      Request sent = world.sendStringAsync(text + world.rank(), along(world, 1), TAG);
      assertThat(world.receiveString(along(world, -1), TAG)).isEqualTo(text + along(world, -1));
      sent.await();
      int root = world.size() - 1;
      assertThat(world.broadcastString(world.rank() == root ? text : null, root)).isEqualTo(text);
    }
  }

  /** The Java side of {@link #cExchangesStringsAsChars}. */
  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          world.sendString(TEXT, 1, TAG);
          String twice = world.receiveString(1, TAG);
          world.broadcastString(twice, 0);
          assertThat(world.broadcastString(null, 1)).isEqualTo(TEXT.repeat(4));
          System.out.println("C doubled it twice");
        });
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void cExchangesStringsAsChars(MpiLauncher launcher) {
    String peer = CCompiler.program(launcher, "/c/objects/strings.c").toString();
    assertThat(launcher.job().java(1, getClass()).command(1, peer).run().assertSuccess().stdout())
        .contains("C doubled it twice");
  }

  @MpiTest(ranks = {1, 2, 3, 4})
  void collectivesAgreeWithAModel(Communicator world) {
    int rounds = world.size() <= 2 ? 3 * ARRAY_TYPES.size() : 3;
    for (int round = 0; round < rounds; round++) {
      assertModel(world, ARRAY_TYPES.get((round + 3 * world.size()) % ARRAY_TYPES.size()), round);
    }
  }

  /** Lowers what an {@code int} can count, so that small parts take the paths of huge ones. */
  @MpiTest(ranks = {2, 3})
  void totalsPastAnIntAgreeWithTheModel(Communicator world) throws ReflectiveOperationException {
    Field limit =
        Class.forName("io.gangway.internal.collectives.LargeCounts").getDeclaredField("limit");
    limit.setAccessible(true);
    limit.setLong(null, 100);
    try {
      for (int round = 0; round < (world.size() == 2 ? 12 : 2); round++) {
        assertModel(world, double[].class, round);
      }
    } finally {
      limit.setLong(null, Integer.MAX_VALUE);
    }
  }

  private static void assertModel(Communicator world, Class<?> type, long seed) {
    int ranks = world.size();
    int rank = world.rank();
    SplittableRandom random = new SplittableRandom(seed);
    int root = random.nextInt(ranks);
    int[] scales = {1, 10, 30, 5000};
    int[] lengths =
        IntStream.range(0, ranks * ranks)
            .map(i -> random.nextInt(scales[random.nextInt(scales.length)]))
            .toArray();
    BiFunction<Integer, Integer, Object> part =
        (from, to) -> array(type, lengths[from * ranks + to], 100 * seed + from * ranks + to);
    Object own = part.apply(rank, root);
    Object[] everyones = perRank(ranks, from -> part.apply(from, root)).toArray();
    List<Object> outgoing = perRank(ranks, to -> part.apply(rank, to));
    String as = "seed " + seed + ", " + type.getSimpleName() + ", " + Arrays.toString(lengths);

    Object broadcast = world.broadcastArray(rank == root ? own : null, root);
    assertThat(broadcast).as(as).isEqualTo(everyones[root]);
    assertThat(world.gatherArrays(own, root).toArray())
        .as(as)
        .isEqualTo(rank == root ? everyones : new Object[0]);
    assertThat(world.allGatherArrays(own).toArray()).as(as).isEqualTo(everyones);
    Object scattered = world.scatterArrays(rank == root ? outgoing : List.of(), root);
    assertThat(scattered).as(as).isEqualTo(part.apply(root, rank));
    assertThat(world.allToAllArrays(outgoing).toArray())
        .as(as)
        .isEqualTo(perRank(ranks, from -> part.apply(from, rank)).toArray());
  }

  @MpiTest(ranks = 3)
  void collectivesWorkBetweenTwoGroups(Communicator world) {
    int rank = world.rank();
    boolean pair = rank < 2;
    try (Communicator side = world.split(pair ? 0 : 1, rank);
        Communicator inter = side.createInter(0, world, pair ? 2 : 0, TAG)) {
      int[] own = new int[rank + 1];
      List<int[]> remote = pair ? List.of(new int[3]) : List.of(new int[1], new int[2]);
      int fromRankOne = rank == 0 ? NO_RANK : rank == 1 ? ROOT : 1;
      int fromRankTwo = pair ? 0 : ROOT;

      assertThat(inter.broadcastString("of " + rank, fromRankOne))
          .isEqualTo("of " + Math.min(rank, 1));
      assertThat(inter.allGatherArrays(own)).containsExactlyElementsOf(remote);
      assertThat(inter.gatherArrays(own, fromRankTwo))
          .containsExactlyElementsOf(pair ? List.of() : remote);
      assertThat(inter.gatherObjects(rank, fromRankOne))
          .isEqualTo(rank == 1 ? List.of(2) : List.of());
      assertThat(inter.scatterArrays(remote, fromRankTwo)).isEqualTo(pair ? own : null);
      assertThat(inter.allToAllObjects(perRank(inter.remoteSize(), to -> rank + ">" + to)))
          .isEqualTo(pair ? List.of("2>" + rank) : List.of("0>0", "1>0"));
      assertThat(inter.allReduceObjects("r" + rank, String::concat))
          .isEqualTo(pair ? "r2" : "r0r1");
    }
  }

  @MpiTest
  void oneRanksBadArgumentThrowsAndLeavesNobodyWaiting(Communicator world) {
    boolean first = world.rank() == 0;
    Object own = first ? new byte[3] : new double[100_000];
    assertRefused(ErrorClass.TYPE, "byte[]", () -> world.allGatherArrays(own))
        .hasMessageContaining("double[]");
    assertRefused(
        first ? ErrorClass.BUFFER : ErrorClass.OTHER,
        "the array is null",
        () -> world.allGatherArrays(first ? null : new long[2]));
    assertRefused(
        first ? ErrorClass.COUNT : ErrorClass.OTHER,
        "1 parts do not suit 2 ranks",
        () -> world.scatterArrays(List.of(new int[1]), 0));
    assertRefused(
        first ? ErrorClass.TYPE : ErrorClass.OTHER,
        "String is not a primitive array",
        () -> world.allToAllArrays(first ? List.<Object>of("a", "b") : List.of(own, own)));
    assertRefused(
        first ? ErrorClass.BUFFER : ErrorClass.OTHER, "null", () -> world.broadcastString(null, 0));
    assertRefused(ErrorClass.ROOT, "no rank 2", () -> world.gatherArrays(own, 2));
    assertInStep(world);
  }

  @MpiTest
  @SuppressWarnings("NullAway") // The null is the bad input.
  void soDoesOneRanksNullList(Communicator world) {
    boolean first = world.rank() == 0;
    List<int[]> parts = first ? null : List.of(new int[1], new int[1]);
    Class<?> expected = first ? NullPointerException.class : MpiException.class;
    assertThatThrownBy(() -> world.allToAllArrays(parts)).isInstanceOf(expected);
    assertThatThrownBy(() -> world.scatterArrays(parts, 0)).isInstanceOf(expected);
    assertThatThrownBy(() -> world.allToAllObjects(parts)).isInstanceOf(expected);
    assertThatThrownBy(
            () ->
                world.allToAllRows(
                    int[][].class, first ? null : List.of(new int[0][], new int[0][])))
        .isInstanceOf(expected);
    assertInStep(world);
  }
}
