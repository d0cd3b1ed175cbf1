package io.gangway.compat.communicators;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.BufferedSends;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.Session;
import io.gangway.compat.support.Signals;
import io.gangway.junit.MpiTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;

class SendBuffersTest {
  /** No library sends this much before the receive is posted. */
  private static final int INTS = 1 << 18;

  private static final int BYTES = INTS * Integer.BYTES;

  private static void send(Communicator comm, int value) {
    int[] values = new int[INTS];
    Arrays.fill(values, value);
    comm.send(Data.of(values), 1, 0, SendMode.BUFFERED);
  }

  private static void receive(Communicator comm, int value) {
    int[] values = new int[INTS];
    comm.receive(Data.of(values), 0, 0);
    assertThat(Arrays.stream(values).distinct()).containsExactly(value);
  }

  private static boolean refusesScopes(Mpi mpi, Communicator world) {
    boolean lacking = !Mpi.library().supports(Feature.SCOPED_SEND_BUFFERS);
    if (lacking) {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.1", () -> world.attachSendBuffer(1));
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.1", mpi::flushSendBufferAsync);
    }
    return lacking;
  }

  /** Shuts the engine out, since Intel MPI takes in a message of any length with no receive. */
  private static void outsideMpi(Runnable waiting) {
    Mpi.current().orElseThrow().callNative(waiting);
  }

  private static void flushAndReuse(BufferedSends owner, Communicator comm, Path folder) {
    Signals signals = new Signals(folder);
    if (comm.rank() == 1) {
      outsideMpi(
          () -> {
            signals.raise("away");
            signals.await("sent");
            signals.await("flushed", Duration.ofMillis(30));
            signals.raise("receiving");
          });
      receive(comm, 1);
      receive(comm, 2);
      return;
    }
    owner.flushSendBuffer();
    owner.attachSendBuffer(BYTES + Mpi.sendBufferOverhead());
    assertRefused(ErrorClass.BUFFER, "detach the present", () -> owner.attachSendBuffer(1));
    signals.await("away");
    send(comm, 1);
    signals.raise("sent");
    owner.flushSendBuffer();
    assertThat(signals.isRaised("receiving")).as("the flush waited for the receive").isTrue();
    signals.raise("flushed");
    send(comm, 2);
    owner.detachSendBuffer();
    assertRefused(ErrorClass.BUFFER, "no space", () -> send(comm, 3));
  }

  private static void flushInTheBackground(BufferedSends owner, Communicator comm, Path folder) {
    Signals signals = new Signals(folder);
    if (comm.rank() == 1) {
      outsideMpi(
          () -> {
            signals.raise("away again");
            signals.await("tested");
          });
      receive(comm, 4);
      return;
    }
    assertThat(owner.flushSendBufferAsync().isDone()).isTrue();
    owner.attachSendBuffer(BYTES);
    signals.await("away again");
    send(comm, 4);
    Request flush = owner.flushSendBufferAsync();
    assertThat(flush.test()).isEmpty();
    signals.raise("tested");
    owner.detachSendBuffer();
    assertThat(flush.isDone()).isTrue();
  }

  @MpiTest
  void theProcessFlushesItsBuffer(Mpi mpi, Communicator world, Path folder) {
    flushAndReuse(mpi, world, folder);
    if (!refusesScopes(mpi, world)) {
      flushInTheBackground(mpi, world, folder);
    }
  }

  @MpiTest
  void aCommunicatorHasItsOwnBuffer(Mpi mpi, Communicator world, Path folder) {
    if (refusesScopes(mpi, world)) {
      return;
    }
    flushAndReuse(world, world, folder);
    flushInTheBackground(world, world, folder);

    world.attachSendBuffer(8);
    try (Communicator other = world.duplicate()) {
      assertRefused(ErrorClass.BUFFER, "no space", () -> send(other, 5));
    }
    mpi.attachSendBuffer(BYTES);
    assertRefused(ErrorClass.BUFFER, "only 8 are", () -> send(world, 5));
    mpi.detachSendBuffer();
    world.detachSendBuffer();
  }

  @MpiTest
  void closingWaitsForNoBufferedSendAndLosesNone(Mpi mpi, Communicator world) {
    if (refusesScopes(mpi, world)) {
      return;
    }
    Communicator comm = world.duplicate();
    if (world.rank() == 0) {
      comm.attachSendBuffer(BYTES);
      send(comm, 6);
      comm.close();
      world.barrier();
      assertRefused(ErrorClass.COMMUNICATOR, "closed", comm::flushSendBuffer);
    } else {
      world.barrier();
      receive(comm, 6);
      comm.close();
    }
    // The MPICH family has about 2,000 communicators, so this fails unless closing frees them.
    for (int i = 0; i < 2_100; i++) {
      try (Communicator own = mpi.self().duplicate()) {
        own.attachSendBuffer(1);
      }
      mpi.progress().step();
    }
  }

  @MpiTest
  void aSessionsBufferServesItsCommunicators(Mpi mpi, Communicator world, Path folder) {
    if (refusesScopes(mpi, world)) {
      return;
    }
    Session session = Session.open();
    Communicator comm =
        session.createCommunicator(session.group(Session.WORLD), "gangway.buffers", Map.of());
    flushAndReuse(session, comm, folder);
    try (Communicator derived = comm.duplicate()) {
      flushInTheBackground(session, derived, folder);
    }
    if (comm.rank() == 0) {
      session.attachSendBuffer(BYTES);
      assertRefused(ErrorClass.BUFFER, "no space", () -> send(world, 7));
      send(comm, 7);
    } else {
      receive(comm, 7);
    }
    session.finish();
  }
}
