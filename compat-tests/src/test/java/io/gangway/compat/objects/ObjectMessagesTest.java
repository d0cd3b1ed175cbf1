package io.gangway.compat.objects;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.ANY_TAG;
import static io.gangway.Communicator.NO_RANK;
import static io.gangway.compat.objects.Samples.TAG;
import static io.gangway.compat.objects.Samples.along;
import static io.gangway.compat.objects.Samples.assertInStep;
import static io.gangway.compat.objects.Samples.bytes;
import static io.gangway.compat.objects.Samples.perRank;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Codec;
import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.JavaSerialization;
import io.gangway.Message;
import io.gangway.Mpi;
import io.gangway.Port;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.compat.objects.Samples.Particle;
import io.gangway.compat.objects.Samples.Unreadable;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.compat.support.Signals;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

@AlsoOnUcx
class ObjectMessagesTest {
  private static final int TEN_MEGABYTES = 10_000_000;

  /** The MPICH family's builds differ in whether they have ports; the rule is all Java. */
  static final class OpenMpi implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.family() == MpiLauncher.Family.OPEN_MPI;
    }
  }

  @MpiTest(ranks = {1, 3})
  void objectsGoRoundARing(Communicator world) {
    int from = along(world, -1);
    List<Particle> particles = new ArrayList<>(List.of(new Particle(world.rank(), "muon")));
    Request[] sent = {
      world.sendObjectAsync(particles, along(world, 1), TAG),
      world.sendObjectAsync(null, along(world, 1), TAG),
      world.sendObjectAsync(42, along(world, 1), TAG + 1)
    };
    particles.clear();

    assertThat((Object) world.receiveObject(List.class, from, TAG))
        .isEqualTo(List.of(new Particle(from, "muon")));
    assertThat(world.receiveObject(Particle.class, from, TAG)).isNull();
    Message message = world.matchedProbe(ANY_SOURCE, ANY_TAG);
    assertThat(message.receiveObject(int.class)).isEqualTo(42);
    assertThat(message.status().source()).isEqualTo(from);
    Request.awaitAll(sent);
    world.sendObject("to nobody", NO_RANK, TAG);
    assertThat(world.receiveObject(String.class, NO_RANK, TAG)).isNull();
    assertThat(world.receiveObjectAsync(String.class, NO_RANK, TAG)).isCompletedWithValue(null);
  }

  @MpiTest
  void aLargeObjectArrivesWhileTheReceiverStaysOutOfMpi(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    if (world.rank() == 0) {
      signals.await("posted");
      world.sendObject(bytes(TEN_MEGABYTES, 1), 1, TAG);
      return;
    }
    CompletableFuture<byte[]> future = world.receiveObjectAsync(byte[].class, 0, TAG);
    future.thenRun(() -> signals.raise("arrived"));
    signals.raise("posted");
    signals.await("arrived");
    assertThat(future.getNow(null)).isEqualTo(bytes(TEN_MEGABYTES, 1));
  }

  @MpiTest
  void aSenderJoinsTheCollectiveThatKeepsItsReceiverFromProbing(
      Mpi mpi, Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    if (world.rank() == 0) {
      signals.await("shut in");
      world.sendObject(bytes(1_000_000, 2), 1, TAG);
      world.sendObject("after it", 1, TAG);
      world.barrier();
      return;
    }
    CompletableFuture<byte[]> future = world.receiveObjectAsync(byte[].class, 0, TAG);
    mpi.callNative(
        () -> {
          signals.raise("shut in");
          world.barrier();
        });
    assertThat(future.join()).isEqualTo(bytes(1_000_000, 2));
    assertThat(world.receiveObject(String.class, 0, TAG)).isEqualTo("after it");
  }

  @MpiTest(timeoutSeconds = 20)
  void soDoesOneThatAwaitsItsSendOrSendsAString(Mpi mpi, Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    String text = "x".repeat(100_000);
    if (world.rank() == 0) {
      signals.await("shut in");
      try (RequestScope scope = mpi.scope()) {
        Request tested = world.sendStringAsync(text, 1, TAG + 1);
        CompletableFuture<?> joined = world.sendObjectAsync(text + 1, 1, TAG).toFuture();
        world.sendObjectAsync(text + 2, 1, TAG).await();
        joined.join();
        while (tested.test().isEmpty()) {
          Thread.onSpinWait();
        }
        world.sendString(text + 3, 1, TAG + 1);
        scope.awaitAll();
      }
      world.barrier();
      return;
    }
    List<CompletableFuture<String>> objects =
        perRank(2, i -> world.receiveObjectAsync(String.class, 0, TAG));
    CompletableFuture<List<String>> strings =
        CompletableFuture.supplyAsync(
            () -> perRank(2, i -> world.receiveString(0, TAG + 1)),
            task -> new Thread(task).start());
    mpi.callNative(
        () -> {
          signals.raise("shut in");
          world.barrier();
        });
    assertThat(objects).map(CompletableFuture::join).containsExactly(text + 1, text + 2);
    assertThat(strings.join()).containsExactly(text, text + 3);
  }

  @MpiTest
  void receivesGetTheirObjectsInOrder(Communicator world) {
    int peer = 1 - world.rank();
    List<byte[]> objects = perRank(40, i -> bytes(i % 8 == 0 ? 300_000 : i, i));
    List<CompletableFuture<byte[]>> futures =
        perRank(
            39, i -> world.receiveObjectAsync(byte[].class, i % 2 == 0 ? peer : ANY_SOURCE, TAG));
    List<Request> sent = objects.stream().map(o -> world.sendObjectAsync(o, peer, TAG)).toList();

    assertThat(world.receiveObject(byte[].class, peer, TAG)).isEqualTo(objects.get(39));
    for (int i = 0; i < futures.size(); i++) {
      assertThat(futures.get(i).join()).as("object %d", i).isEqualTo(objects.get(i));
    }
    Request.awaitAll(sent);
  }

  @MpiTest(environment = "GANGWAY_PROGRESS= Manual ", libraries = OnePerFamily.class)
  void waitingForTheFutureIsEnoughWithoutTheEngine(Communicator world) {
    receivesGetTheirObjectsInOrder(world);
  }

  @MpiTest(ranks = 1)
  void aCancelledOrExpiredReceiveTakesNoMessage(Communicator world, Mpi mpi) throws Exception {
    CompletableFuture<String> cancelled = world.receiveObjectAsync(String.class, 0, TAG);
    assertThatThrownBy(() -> cancelled.get(1, TimeUnit.MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    assertThat(cancelled.cancel(false)).isTrue();
    assertThat(cancelled).isCancelled();
    world.receiveObjectAsync(String.class, 0, TAG).completeExceptionally(new TimeoutException());
    assertThat(mpi.progress().openRequests()).isZero();

    CompletableFuture<String> served = world.receiveObjectAsync(String.class, 0, TAG);
    world.sendObject("kept", 0, TAG);
    assertThat(served.get()).isEqualTo("kept");
    assertThat(served.cancel(false)).isFalse();
  }

  @MpiTest
  void anOversizedObjectIsRefusedAndTheNextOneArrives(Communicator world) {
    byte[] large = bytes(2_000_000, 2);
    if (world.rank() == 0) {
      world.sendObject(large, 1, TAG);
      world.sendObject(large, 1, TAG);
      world.setCodec(JavaSerialization.standard().withMaxBytes(1000));
      assertRefused(ErrorClass.COUNT, "byte[]", () -> world.sendObject(large, 1, TAG))
          .hasMessageContaining("limit of 1000");
      world.sendObject("small", 1, TAG);
      return;
    }
    world.setCodec(JavaSerialization.standard().withMaxBytes(1000));
    assertRefused(ErrorClass.COUNT, "rank 0", () -> world.receiveObject(Object.class, 0, TAG))
        .hasMessageContaining("of 1000");
    assertThatThrownBy(world.receiveObjectAsync(Object.class, 0, TAG)::get)
        .hasMessageContaining("limit of 1000");
    assertThat(world.receiveObject(String.class, 0, TAG)).isEqualTo("small");
  }

  @MpiTest(ranks = 1)
  void failuresNameTheirCause(Communicator world) {
    assertRefused(
        ErrorClass.CONVERSION,
        "java.lang.Thread is not Serializable",
        () -> world.sendObject(List.of(Thread.currentThread()), 0, TAG));
    assertRefused(
        ErrorClass.CONVERSION, "too deeply", () -> world.sendObject(chain(100_000), 0, TAG));
    assertRefused(ErrorClass.TAG, "no tag -1", () -> world.receiveObjectAsync(String.class, 0, -1));
    assertRefused(
        ErrorClass.TYPE, "Integer, not a java.lang.String", () -> echo(world, 1, String.class));
    assertRefused(ErrorClass.CONVERSION, "torn", () -> echo(world, new Unreadable(), Object.class));
    assertThat(echo(world, chain(256), Object[].class)).hasSize(1);
    assertRefused(
        ErrorClass.CONVERSION, "deeper than 256", () -> echo(world, chain(257), Object.class));

    Request text = world.sendStringAsync("plain text", 0, TAG);
    assertRefused(
        ErrorClass.CONVERSION, "stream header", () -> world.receiveObject(String.class, 0, TAG));
    text.await();
    assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
  }

  @MpiTest(ranks = 1)
  void anObjectThatIsNestedTooDeeplyIsNotSent(Communicator world) {
    for (int depth : new int[] {257, 100_000}) {
      assertRefused(
          ErrorClass.CONVERSION, "withMaxDepth", () -> world.sendObjectAsync(chain(depth), 0, TAG));
    }
    assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
    world.setCodec(JavaSerialization.standard().withMaxDepth(300));
    assertThat(echo(world, chain(300), Object[].class)).hasSize(1);
  }

  @MpiTest(ranks = 1)
  void aFilterFollowsIntoDerivedCommunicators(Communicator world) {
    ObjectInputFilter filter = ObjectInputFilter.Config.createFilter("!io.gangway.compat.**");
    world.setCodec(JavaSerialization.standard().withFilter(filter));
    try (Communicator part = world.split(0, 0)) {
      assertThat(echo(part, List.of(1), Object.class)).isEqualTo(List.of(1));
      assertRefused(
          ErrorClass.CONVERSION,
          "filter rejects " + Particle.class.getName(),
          () -> echo(part, List.of(new Particle(1, "")), Object.class));
    }
  }

  @MpiTest(ranks = 1)
  void aCodecsBytesAreTheMessageAndItRunsOutsideMpi(Communicator world) {
    // Another thread can call MPI only while this one is not inside it.
    Runnable outside = () -> CompletableFuture.runAsync(() -> world.tryProbe(0, 0)).join();
    world.setCodec(
        new Codec() {
          @Override
          public void encode(Object value, OutputStream out) throws IOException {
            outside.run();
            out.write(value.toString().getBytes(StandardCharsets.UTF_8));
          }

          @Override
          public Object decode(InputStream in) throws IOException {
            outside.run();
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            return text + " on " + Thread.currentThread().getName();
          }
        });
    Request sent = world.sendObjectAsync(List.of(1, 2), 0, TAG);
    assertThat(world.receiveString(0, TAG)).isEqualTo("[1, 2]");
    sent.await();
    CompletableFuture<String> future = world.receiveObjectAsync(String.class, 0, TAG);
    world.sendObject(7, 0, TAG);
    assertThat(future.join()).isEqualTo("7 on gangway-callback");
    assertThat(world.<Object>allGatherObjects(8))
        .containsExactly("8 on " + Thread.currentThread().getName());
  }

  @MpiTest(libraries = OpenMpi.class)
  void aConnectedPortAcceptsOnlyListedClasses(Communicator world) {
    Particle particle = new Particle(1, "pion");
    Communicator link;
    try (Communicator alone = world.split(world.rank(), 0)) {
      alone.setCodec(JavaSerialization.standard().acceptingOnly(Particle.class));
      if (world.rank() == 0) {
        try (Port port = Port.open()) {
          world.sendString(port.name(), 1, TAG);
          link = alone.accept(port.name(), 0);
        }
      } else {
        link = alone.connect(world.receiveString(0, TAG), 0);
      }
    }
    assertThat(echo(link, new Object[] {"a", 1L}, Object[].class)).containsExactly("a", 1L);
    assertRefused(
        ErrorClass.CONVERSION,
        "Particle is not a listed",
        () -> echo(link, particle, Object.class));
    link.setCodec(
        JavaSerialization.standard().withFilter(ObjectInputFilter.Config.createFilter("!x.*")));
    Communicator merged = link.merge(world.rank() == 1);
    assertRefused(
        ErrorClass.CONVERSION, "not a listed class", () -> merged.allGatherObjects(particle));
    merged.disconnect();

    link.setCodec(JavaSerialization.standard().acceptingOnly(Particle.class));
    assertThat(echo(link, particle, Particle.class)).isEqualTo(particle);
    assertRefused(
        ErrorClass.CONVERSION, "ArrayList", () -> echo(link, new ArrayList<>(), Object.class));
    link.disconnect();
  }

  @MpiTest(ranks = {1, 2, 3, 4})
  void collectivesMoveAndCombineObjects(Communicator world) {
    int rank = world.rank();
    int root = world.size() / 2;
    List<Particle> all = perRank(world.size(), i -> new Particle(i, "x".repeat(i * i * 9000)));
    String inOrder = String.join("", perRank(world.size(), i -> "<" + i));

    assertThat(world.broadcastObject(all.get(rank), root)).isEqualTo(all.get(root));
    assertThat(world.gatherObjects(all.get(rank), root)).isEqualTo(rank == root ? all : List.of());
    assertThat(world.allGatherObjects(rank == 0 ? null : all.get(rank)))
        .isEqualTo(perRank(world.size(), i -> i == 0 ? null : all.get(i)));
    assertThat(world.scatterObjects(rank == root ? all : List.of(), root)).isEqualTo(all.get(rank));
    assertThat(world.allToAllObjects(perRank(world.size(), to -> rank + ">" + to)))
        .isEqualTo(perRank(world.size(), from -> from + ">" + rank));
    assertThat(world.reduceObjects("<" + rank, String::concat, root))
        .isEqualTo(rank == root ? inOrder : null);
    StringBuilder own = new StringBuilder("<" + rank);
    assertThat(world.allReduceObjects(own, StringBuilder::append)).hasToString(inOrder);
    assertThat(own).hasToString("<" + rank);
  }

  @MpiTest(ranks = 3)
  void aFailureToEncodeReachesTheRanksThatWait(Communicator world) {
    int rank = world.rank();
    Object own = rank == 1 ? new Object() : "fine";
    List<Object> each = List.of("fine", "fine", own);
    ErrorClass expected = rank == 1 ? ErrorClass.CONVERSION : ErrorClass.OTHER;
    String cause = "java.lang.Object is not Serializable";

    assertRefused(expected, "rank 1", () -> world.broadcastObject(own, 1))
        .hasMessageContaining(cause);
    assertRefused(expected, "rank 1", () -> world.allGatherObjects(own))
        .hasMessageContaining(cause);
    assertRefused(expected, "rank 1", () -> world.scatterObjects(each, 1))
        .hasMessageContaining(cause);
    assertRefused(expected, "rank 1", () -> world.allToAllObjects(each))
        .hasMessageContaining(cause);
    assertRefused(expected, "rank 1", () -> world.allReduceObjects(own, (a, b) -> a))
        .hasMessageContaining(cause);
    if (rank == 2) {
      assertThat(world.gatherObjects(own, 0)).isEmpty();
    } else {
      assertRefused(expected, "rank 1", () -> world.gatherObjects(own, 0))
          .hasMessageContaining(cause);
    }
    assertInStep(world);
  }

  @MpiTest
  void aFailureToDecodeOrCombineLeavesNobodyWaiting(Communicator world) {
    boolean first = world.rank() == 0;
    assertRefused(
        first ? ErrorClass.CONVERSION : ErrorClass.OTHER,
        "torn",
        () -> world.allReduceObjects(new Unreadable(), (a, b) -> a));
    BinaryOperator<Integer> divide = (a, b) -> b / a;
    assertThatThrownBy(() -> world.allReduceObjects(world.rank(), divide))
        .hasMessageContaining("/ by zero");

    world.setCodec(JavaSerialization.standard().withMaxBytes(first ? 1 << 20 : 1000));
    if (first) {
      world.broadcastObject(new byte[100_000], 0);
    } else {
      assertRefused(ErrorClass.COUNT, "limit of 1000", () -> world.broadcastObject(null, 0));
    }
    assertInStep(world);
  }

  /** Sends to rank 0 and receives from it, which is this rank or the other end of a link. */
  private static <T> T echo(Communicator comm, Object value, Class<T> type) {
    Request sent = comm.sendObjectAsync(value, 0, TAG);
    try {
      return comm.receiveObject(type, 0, TAG);
    } finally {
      sent.await();
    }
  }

  private static Object chain(int depth) {
    Object link = null;
    for (int i = 0; i < depth; i++) {
      link = new Object[] {link};
    }
    return link;
  }
}
