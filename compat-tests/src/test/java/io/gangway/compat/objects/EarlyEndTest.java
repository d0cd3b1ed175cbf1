package io.gangway.compat.objects;

import static io.gangway.compat.objects.Samples.TAG;
import static io.gangway.compat.support.Refusals.assertRefused;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Codec;
import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.Mpi;
import io.gangway.MpiInterruptedException;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.compat.support.OnePerFamily;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;

/** However the program ends the receive of an object, it gets the object or takes no message. */
class EarlyEndTest {
  private static final List<Consumer<CompletableFuture<String>>> ENDINGS =
      List.of(
          future -> future.cancel(true),
          future -> future.complete("by hand"),
          future -> future.completeExceptionally(new IllegalStateException()),
          future -> future.completeAsync(() -> "by hand", Runnable::run),
          future -> afterTimer(future.orTimeout(1, MILLISECONDS)),
          future -> afterTimer(future.completeOnTimeout("by hand", 1, MILLISECONDS)));

  /** Returns once a time-out of a millisecond has most likely come. */
  private static void afterTimer(CompletableFuture<String> future) {
    for (int i = 0; i < 30 && !future.isDone(); i++) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  /** Completes the sends that earlier tests of this job have dropped. */
  @BeforeEach
  void step(Mpi mpi) {
    mpi.progress().step();
  }

  private static String outcome(CompletableFuture<String> future) {
    return future.exceptionally(failure -> "by hand").join();
  }

  private static CompletableFuture<String> receive(Communicator world) {
    return world.receiveObjectAsync(String.class, 0, TAG);
  }

  @MpiTest(ranks = 1)
  void aReceiveThatHasItsMessageDeliversIt(Communicator world) {
    Semaphore decoding = new Semaphore(0);
    Semaphore mayGoOn = new Semaphore(0);
    Codec standard = world.codec();
    world.setCodec(
        new Codec() {
          @Override
          public void encode(Object value, OutputStream out) throws IOException {
            standard.encode(value, out);
          }

          @Override
          public Object decode(InputStream in) throws IOException, ClassNotFoundException {
            decoding.release();
            mayGoOn.acquireUninterruptibly();
            return standard.decode(in);
          }
        });
    for (int i = 0; i < ENDINGS.size(); i++) {
      CompletableFuture<String> future = receive(world);
      world.sendObject("sent", 0, TAG);
      decoding.acquireUninterruptibly();
      ENDINGS.get(i).accept(future);
      mayGoOn.release();
      assertThat(outcome(future)).as("ending %d", i).isEqualTo("sent");
    }
  }

  /** The gate is held meanwhile, as by a collective, so the receive cannot be withdrawn at once. */
  @MpiTest(ranks = 1, timeoutSeconds = 20)
  void aReceiveThatEndsFirstLeavesTheMessagesInOrder(Mpi mpi, Communicator world) {
    for (Consumer<CompletableFuture<String>> ending : ENDINGS) {
      CompletableFuture<String> ended = receive(world);
      CompletableFuture<String> next = receive(world);
      Request[] sent = new Request[2];
      mpi.callNative(
          () -> {
            CompletableFuture.runAsync(() -> ending.accept(ended)).join();
            assertThat(outcome(ended)).isEqualTo("by hand");
            sent[0] = world.sendObjectAsync("first", 0, TAG);
            sent[1] = world.sendObjectAsync("second", 0, TAG);
          });
      assertThat(next.join()).isEqualTo("first");
      assertThat(world.receiveObject(String.class, 0, TAG)).isEqualTo("second");
      Request.awaitAll(sent);
    }
    assertThat(mpi.progress().openRequests()).isZero();
  }

  @MpiTest(ranks = 1, timeoutSeconds = 20)
  void aJoinTimesOutWhileAnotherThreadHoldsTheGate(Mpi mpi, Communicator world) {
    CompletableFuture<String> future = receive(world);
    mpi.callNative(
        () ->
            assertThatThrownBy(
                    CompletableFuture.runAsync(() -> future.orTimeout(50, MILLISECONDS).join())
                        ::join)
                .hasRootCauseInstanceOf(TimeoutException.class));
    world.sendObject("kept", 0, TAG);
    assertThat(world.receiveObject(String.class, 0, TAG)).isEqualTo("kept");
  }

  @MpiTest(ranks = 1)
  void anObtrudedOutcomeWithdrawsTheReceive(Mpi mpi, Communicator world) {
    receive(world).obtrudeValue("by hand");
    receive(world).obtrudeException(new IllegalStateException());
    assertThat(mpi.progress().openRequests()).isZero();
  }

  @MpiTest(ranks = 1)
  void anInterruptEndsOnlyTheWait(Mpi mpi, Communicator world) {
    try (RequestScope scope = mpi.scope()) {
      CompletableFuture<String> future = receive(world);
      Thread.currentThread().interrupt();
      assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);
      Thread.currentThread().interrupt();
      assertThatThrownBy(scope::awaitAll).isInstanceOf(MpiInterruptedException.class);
      assertThat(Thread.interrupted()).isTrue();
      world.sendObject("kept", 0, TAG);
      assertThat(future.join()).isEqualTo("kept");
    } finally {
      Thread.interrupted();
    }
  }

  @MpiTest(ranks = 1)
  void aScopeAwaitsAndCancelsReceivesOfObjects(Mpi mpi, Communicator world) {
    CompletableFuture<String> left;
    try (RequestScope scope = mpi.scope()) {
      CompletableFuture<String> awaited = receive(world);
      assertThat(scope.awaitAll(Duration.ofMillis(5))).isFalse();
      world.sendObjectAsync("awaited", 0, TAG);
      scope.awaitAll();
      assertThat(awaited).isCompletedWithValue("awaited");

      receive(world);
      world.sendObjectAsync(1, 0, TAG);
      assertRefused(ErrorClass.TYPE, "Integer", scope::awaitAll);
      receive(world).orTimeout(1, MILLISECONDS);
      assertThat(scope.awaitAll(Duration.ofSeconds(10))).as("nothing more to report").isTrue();
      left = receive(world);
    }
    assertThat(left).isCancelled();
    world.sendObject("after the scope", 0, TAG);
    assertThat(world.receiveObject(String.class, 0, TAG)).isEqualTo("after the scope");
  }

  @MpiTest(environment = "GANGWAY_PROGRESS=manual", libraries = OnePerFamily.class)
  void aScopeNeedsNoEngine(Mpi mpi) {
    try (Communicator alone = mpi.self().duplicate()) {
      aScopeAwaitsAndCancelsReceivesOfObjects(mpi, alone);
    }
  }
}
