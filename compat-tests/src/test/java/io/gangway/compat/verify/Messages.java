package io.gangway.compat.verify;

import static io.gangway.Communicator.ANY_SOURCE;
import static io.gangway.Communicator.ANY_TAG;
import static io.gangway.compat.verify.Mistaken.Family.BUFFERING_HAZARD;
import static io.gangway.compat.verify.Mistaken.Family.CALL_ORDERING;
import static io.gangway.compat.verify.Mistaken.Family.INVALID_PARAMETER;
import static io.gangway.compat.verify.Mistaken.Family.MESSAGE_RACE;
import static io.gangway.compat.verify.Mistaken.Family.PARAMETER_MATCHING;
import static io.gangway.compat.verify.Mistaken.Family.REQUEST_LIFECYCLE;
import static io.gangway.compat.verify.Mistaken.Family.RESOURCE_LEAK;
import static io.gangway.compat.verify.Mistaken.Result.IMPOSSIBLE;
import static io.gangway.compat.verify.Mistaken.Result.MISSED;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Message;
import io.gangway.PersistentRequest;
import io.gangway.Request;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mpi.MPI;
import mpi.MPIException;

/** Mistakes in point-to-point messages. */
final class Messages {
  private Messages() {}

  static Data ints(int count) {
    return Data.of(new int[count]);
  }

  @Mistaken(
      family = INVALID_PARAMETER,
      value = "A rank, tag or root that does not exist",
      result = IMPOSSIBLE)
  static void noSuchRank(Communicator world, boolean wrong) {
    world.sendReceive(ints(1), wrong ? world.size() : world.rank(), 0, world.rank(), 0);
  }

  @Mistaken(
      family = INVALID_PARAMETER,
      value = "A count that is negative or exceeds the buffer",
      result = IMPOSSIBLE)
  static void countTooLarge(Communicator world, boolean wrong) {
    world.broadcast(ints(2).slice(0, wrong ? 3 : 2), 0);
  }

  @Mistaken(
      family = INVALID_PARAMETER,
      value = "A communicator or type that has been freed",
      result = IMPOSSIBLE)
  static void freedCommunicator(Communicator world, boolean wrong) {
    Communicator twin = world.duplicate();
    twin.close();
    (wrong ? twin : world).barrier();
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A message received as another type",
      says = {
        "type mismatch",
        "rank 0 sends 4 int to rank 1",
        "rank 1 receives 2 double from rank 0"
      })
  static void otherType(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(4), 1, 0); // *
    } else if (world.rank() == 1) {
      world.receive(wrong ? Data.of(new double[4]) : ints(9), 0, 0); // *
      System.out.println(wrong ? "went on" : "");
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "The same with `receiveArray`",
      says = {"type mismatch", "4 float"})
  static void otherArray(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(4), 1, 0); // *
    } else if (world.rank() == 1) {
      Class<?> type = wrong ? float[].class : int[].class;
      world.receiveArray(type, ANY_SOURCE, ANY_TAG); // *
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "The same in package `mpi`, after many right messages",
      says = "type mismatch")
  static void otherTypeLate(Communicator world, boolean wrong) throws MPIException {
    for (int i = 0; i < 100 && world.rank() < 2; i++) {
      if (world.rank() == 0) {
        boolean slips = wrong && i == 90;
        Object buffer = slips ? new float[1] : new int[1];
        MPI.COMM_WORLD.send(buffer, 1, slips ? MPI.FLOAT : MPI.INT, 1, 0); // *
      } else {
        MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 0, 0); // *
      }
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "Derived types whose elements differ in order",
      says = "type mismatch")
  static void otherStruct(Communicator world, boolean wrong) {
    Datatype[] intFirst = {Datatype.INT, Datatype.FLOAT};
    Datatype[] floatFirst = {Datatype.FLOAT, Datatype.INT};
    int[] ones = {1, 1};
    try (Datatype sent = Datatype.struct(ones, new long[] {0, 4}, intFirst);
        Datatype pair = Datatype.struct(ones, new long[] {8, 0}, wrong ? floatFirst : intFirst);
        Datatype pairs = pair.contiguous(2)) {
      if (world.rank() == 0) {
        world.sendAsync(Data.allocate(sent, 3), 2, 0).await(); // *
      } else if (world.rank() == 2) {
        world.receiveAsync(Data.allocate(pairs, 2), ANY_SOURCE, 0).await(); // *
      }
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A message longer than its receive",
      says = {"too long", "sends 5 int", "has room for 4 int"})
  static void tooLong(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(wrong ? 5 : 4), 1, 0); // *
    } else if (world.rank() == 1) {
      world.receive(ints(4), ANY_SOURCE, 0); // *
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A send and a receive with different tags or communicators",
      says = {"differ in tag", "tag 1", "tag 2"})
  static void otherTag(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(1), 1, 1); // *
    } else if (world.rank() == 1) {
      world.receive(ints(1), 0, wrong ? 2 : 1); // *
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "Another type on one side only of a `ByteBuffer`, whose bytes match anything",
      result = MISSED)
  static void bytesForInts(Communicator world, boolean wrong) {
    Data room = wrong ? Data.of(Buffers.bytes(4)) : ints(1);
    world.sendReceive(ints(1), world.rank(), 0, room, world.rank(), 0);
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "A ring of ranks that all receive first",
      says = {"verify: deadlock\n", "rank 2 waits in MPI_Recv for a message from rank 1"})
  static void allReceiveFirst(Communicator world, boolean wrong) {
    int next = (world.rank() + 1) % 3;
    int previous = (world.rank() + 2) % 3;
    if (wrong || world.rank() > 0) {
      world.receive(ints(1), previous, 0); // *
      world.send(ints(1), next, 0);
    } else {
      world.send(ints(1), next, 0);
      world.receive(ints(1), previous, 0);
    }
  }

  /** In the right form the sender is slow for longer than a proof takes. */
  @Mistaken(
      family = CALL_ORDERING,
      value = "A deadlock through wildcards and a wait for any",
      says = {"deadlock", "any rank", "MPI_Waitany"})
  static void wildcards(Communicator world, boolean wrong) throws InterruptedException {
    if (world.rank() == 0) {
      Request first = world.receiveAsync(ints(1), 1, 0); // *
      Request second = world.receiveAsync(ints(1), 2, 0);
      Request.awaitAny(first, second); // *
      world.send(ints(1), 1, 0);
      Request.awaitAll(first, second);
    } else {
      if (wrong || world.rank() == 1) {
        world.receive(ints(1), ANY_SOURCE, 0); // *
      } else {
        Thread.sleep(1500);
      }
      world.send(ints(1), 0, 0);
    }
  }

  /** In the right form only the second thread, which sleeps at first, can end the waits. */
  @Mistaken(
      family = CALL_ORDERING,
      value = "A deadlock in which a rank's threads wait too",
      says = "deadlock")
  static void threads(Communicator world, boolean wrong) throws InterruptedException {
    if (world.rank() == 0) {
      Thread helper =
          new Thread(
              () -> {
                if (wrong) {
                  world.receive(ints(1), 1, 1); // *
                } else {
                  new CompletableFuture<>()
                      .completeOnTimeout(0, 1500, TimeUnit.MILLISECONDS)
                      .join();
                }
                world.send(ints(1), 1, 0);
              });
      helper.start();
      CompletableFuture<?> reply = world.receiveObjectAsync(String.class, 1, 2); // *
      helper.join();
      reply.join();
    } else if (world.rank() == 1) {
      world.receive(ints(1), 0, 0); // *
      world.sendObject("reply", 0, 2);
    }
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "A receive whose sender has finished",
      says = {"without sending", "rank 1 has finished"})
  static void neverSent(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.receive(ints(4), 1, 7); // *
    } else if (world.rank() == 1 && !wrong) {
      world.send(ints(4), 0, 7);
    }
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "A send whose receiver has finished",
      says = {"never received", "tag 7"})
  static void neverReceived(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(4), 1, 7); // *
    } else if (world.rank() == 1 && !wrong) {
      world.receive(ints(4), 0, 7);
    }
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "An object or a dropped send that is never received",
      says = {"never received", "tag 7", "tag 8"})
  static void droppedAndNeverReceived(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.sendAsync(ints(4), 1, 7); // *
      world.sendObject("text", 1, 8); // *
    } else if (world.rank() == 1 && !wrong) {
      world.receiveObject(String.class, 0, 8);
      world.receive(ints(4), 0, 7);
    }
  }

  /** The wrong form gives up after a while, or else it would never end. */
  @Mistaken(
      family = CALL_ORDERING,
      value = "A deadlock of ranks that test in a loop, or wait with a time limit",
      result = MISSED)
  static void timedWaits(Communicator world, boolean wrong) {
    if (world.rank() < 2) {
      Request receive = world.receiveAsync(ints(1), 1 - world.rank(), 0);
      if (wrong) {
        receive.await(Duration.ofMillis(1500));
      }
      world.send(ints(1), 1 - world.rank(), 0);
      receive.await();
    }
  }

  @Mistaken(
      family = BUFFERING_HAZARD,
      value = "Two ranks that both send first",
      says = {
        "buffering",
        "rank 0 waits in MPI_Send for rank 1",
        "rank 1 waits in MPI_Send for rank 0"
      })
  static void headToHead(Communicator world, boolean wrong) {
    int other = 1 - world.rank();
    if (world.rank() < 2 && wrong) {
      world.send(ints(1), other, 0); // *
      world.receive(ints(1), other, 0);
    } else if (world.rank() < 2) {
      world.sendReceive(ints(1), other, 0, other, 0);
    }
  }

  @Mistaken(
      family = BUFFERING_HAZARD,
      value = "A send whose message is claimed, and received only after the next",
      says = {"deadlock", "rank 0 waits in MPI_Send for rank 1"})
  static void claimedOnly(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(1), 1, 0); // *
      world.send(ints(1), 1, 1);
    } else if (world.rank() == 1) {
      Message first = world.matchedProbe(0, 0);
      if (wrong) {
        world.receive(ints(1), 0, 1); // *
        first.receive(ints(1));
      } else {
        first.receive(ints(1));
        world.receive(ints(1), 0, 1);
      }
    }
  }

  @Mistaken(
      family = BUFFERING_HAZARD,
      value = "A send before a collective, and its receive after it",
      says = {"buffering", "MPI_Bcast"})
  static void sendAcrossBroadcast(Communicator world, boolean wrong) {
    Request send = null;
    try (PersistentRequest prepared = world.sendInit(ints(1), 1, 0)) {
      if (world.rank() == 0) {
        send = prepared.start(); // *
        if (wrong) {
          send.await(); // *
        }
      }
      world.broadcast(ints(1), 1); // *
      if (world.rank() == 1) {
        world.receive(ints(1), 0, 0);
      } else if (send != null) {
        send.await();
      }
    }
  }

  @Mistaken(
      family = REQUEST_LIFECYCLE,
      value = "A receive that never gets its message",
      says = {"never completed", "tag 3"})
  static void openReceive(Communicator world, boolean wrong) {
    if (world.rank() == 2) {
      Request receive = world.receiveAsync(ints(1), 0, 3); // *
      if (!wrong) {
        receive.cancel();
      }
    }
  }

  @Mistaken(
      family = REQUEST_LIFECYCLE,
      value = "A receive that nobody waits for",
      says = {"never completed", "never waits"})
  static void missingWait(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.send(ints(1), 1, 0);
    } else if (world.rank() == 1) {
      Request receive = world.receiveAsync(ints(1), 0, 0); // *
      if (!wrong) {
        receive.await();
      }
    }
  }

  @Mistaken(
      family = REQUEST_LIFECYCLE,
      value = "A persistent request that is started while it is active",
      result = IMPOSSIBLE)
  static void startedTwice(Communicator world, boolean wrong) {
    try (PersistentRequest prepared = world.receiveInit(ints(1), world.rank(), 0)) {
      Request receive = prepared.start();
      try {
        if (wrong) {
          prepared.start();
        }
      } finally {
        world.send(ints(1), world.rank(), 0);
        receive.await();
      }
    }
  }

  @Mistaken(
      family = MESSAGE_RACE,
      value = "A result that depends on which message a wildcard gets",
      result = MISSED)
  static void race(Communicator world, boolean wrong) {
    if (world.rank() == 0) {
      world.receive(ints(1), wrong ? ANY_SOURCE : 1, 0);
      world.receive(ints(1), wrong ? ANY_SOURCE : 2, 0);
    } else {
      world.send(ints(1), 0, 0);
    }
  }

  @Mistaken(
      family = RESOURCE_LEAK,
      value = "A communicator or type that is never closed",
      result = MISSED)
  static void leak(Communicator world, boolean wrong) {
    Communicator twin = world.duplicate();
    if (!wrong) {
      twin.close();
    }
  }
}
