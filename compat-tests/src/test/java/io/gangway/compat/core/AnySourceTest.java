package io.gangway.compat.core;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.compat.core.Fixtures.TAG;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import io.gangway.RequestBatch;
import io.gangway.Status;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Receives from any source, of messages that come through MPICH's network layer. */
class AnySourceTest {
  /** Without the engine, the test decides when the library takes a message in. */
  @Retention(RetentionPolicy.RUNTIME)
  @MpiTest(
      environment = {"MPIR_CVAR_NOLOCAL=1", "GANGWAY_PROGRESS=manual"},
      libraries = OnUcx.class,
      timeoutSeconds = 20)
  @interface AsBetweenHosts {}

  public static final class OnUcx implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.name().toLowerCase(Locale.ROOT).matches("m(va)?pich.*");
    }
  }

  @AsBetweenHosts
  void everyFormGetsAMessageThatCameFirst(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    int[] value = new int[1];
    Data room = Data.of(value);
    try (PersistentRequest prepared = world.receiveInit(room, ANY_SOURCE, TAG);
        RequestBatch batch = RequestBatch.of(world.receiveInit(room, ANY_SOURCE, TAG))) {
      List<Supplier<Status>> forms =
          List.of(
              () -> world.receive(room, ANY_SOURCE, TAG),
              () -> world.receiveAsync(room, ANY_SOURCE, Communicator.ANY_TAG).await(),
              () -> world.sendReceive(Data.empty(), Communicator.NO_RANK, 0, room, ANY_SOURCE, TAG),
              () -> prepared.start().await(),
              () -> {
                batch.start().await();
                return batch.status(0);
              });
      for (int round = 0; round < 2 * forms.size(); round++) {
        world.barrier();
        if (world.rank() == 0) {
          signals.await("ready" + round);
          world.send(Data.of(new int[] {round + 1}), 1, TAG);
          signals.raise("sent" + round);
          continue;
        }
        signals.raise("ready" + round);
        // The message is either in the library, or about to be taken in by the next poll.
        if (round % 2 == 0) {
          world.probe(0, TAG);
        } else {
          signals.await("sent" + round);
        }
        assertThat(forms.get(round / 2).get().source()).isZero();
        assertThat(value).containsExactly(round + 1);
      }
    }
  }

  @AsBetweenHosts
  void oneMessageThatCameFirstLeavesTheNextReceiveOpenToAll(Communicator world) {
    if (world.rank() == 0) {
      world.send(Data.empty(), 1, TAG);
      return;
    }
    world.probe(0, TAG);
    try (PersistentRequest first = world.receiveInit(Data.empty(), ANY_SOURCE, TAG);
        PersistentRequest second = world.receiveInit(Data.empty(), ANY_SOURCE, TAG)) {
      Request[] both = PersistentRequest.startAll(first, second);
      world.send(Data.empty(), 1, TAG);
      assertThat(both[0].await().source()).isZero();
      assertThat(both[1].await().source()).isOne();
    }
  }
}
