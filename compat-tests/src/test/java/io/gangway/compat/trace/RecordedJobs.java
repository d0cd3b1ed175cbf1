package io.gangway.compat.trace;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Duplication;
import io.gangway.Message;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.PersistentRequest;
import io.gangway.Region;
import io.gangway.Request;
import io.gangway.SendMode;
import io.gangway.ThreadLevel;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/** Jobs of two ranks whose traces the tests read. The second argument is the trace's folder. */
public final class RecordedJobs {
  static final String DONE = "finished its work";
  static final int THREADS = 4;
  static final int MESSAGES_PER_THREAD = 50;
  static final int MANY = 20_000;

  private RecordedJobs() {}

  public static void main(String[] args) {
    Mpi.builder()
        .trace(Path.of(args[1]))
        .threadLevel(args[0].equals("threads") ? ThreadLevel.MULTIPLE : ThreadLevel.SERIALIZED)
        .run(
            mpi -> {
              switch (args[0]) {
                case "everything" -> everything(mpi);
                case "threads" -> threads(mpi);
                case "many" -> many(mpi);
                case "abort" -> abort(mpi);
                case "directives" -> printDirectives();
                default -> mpi.world().barrier();
              }
              System.out.println(DONE);
            });
  }

  private static void printDirectives() throws JMException {
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    System.out.println(
        ManagementFactory.getPlatformMBeanServer()
            .invoke(commands, "compilerDirectivesPrint", null, null));
  }

  /** Each way to pass a message has its own tag, which is also its size. */
  private static void everything(Mpi mpi) throws InterruptedException {
    Communicator world = mpi.world();
    if (world.rank() == 0) {
      sendInEveryWay(world);
    } else {
      receiveInEveryWay(world);
    }
    int other = 1 - world.rank();
    world.sendReceive(bytes(11), other, 11, bytes(99), other, 11);
    world.sendReceive(bytes(1), Communicator.NO_RANK, 1, bytes(1), Communicator.NO_RANK, 1);
    Duplication first = world.duplicateAsync();
    Duplication second = world.duplicateAsync();
    passOne(second.communicator(), 13);
    passOne(first.communicator(), 14);
    try (Communicator reversed = world.split(0, other)) {
      reversed.setName("reversed <b>");
      passOne(reversed, 12);
    }
    world.broadcast(bytes(64), 1);
    world.barrierAsync().await();
    mpi.callNative(() -> {});
    try (Region unused = mpi.region("r\u00e9gion")) {
      world.allReduce(1, Op.SUM);
    }
  }

  private static void sendInEveryWay(Communicator world) throws InterruptedException {
    try {
      world.send(bytes(1), 5, 1);
    } catch (MpiException expected) {
      // A refused call must leave no message in the trace.
    }
    world.send(bytes(1), 1, 1);
    world.send(bytes(2), 1, 2, SendMode.SYNCHRONOUS);
    Request.awaitAll(world.sendAsync(bytes(3), 1, 3), world.sendAsync(bytes(4), 1, 4));
    try (PersistentRequest send = world.sendInit(bytes(5), 1, 5)) {
      send.start().await();
      send.start().await();
    }
    List<Request> late = new ArrayList<>();
    for (int tag = 6; tag <= 10; tag++) {
      // The receiver polls meanwhile, for long enough to be sure of a call site.
      Thread.sleep(100);
      // Number 8 is received after the next, so to wait for it here would rely on buffering.
      late.add(world.sendAsync(bytes(tag), 1, tag));
    }
    Request.awaitAll(late);
  }

  private static void receiveInEveryWay(Communicator world) {
    Data room = bytes(99);
    world.receive(room, Communicator.ANY_SOURCE, Communicator.ANY_TAG);
    world.probe(0, 2);
    world.receive(room, 0, 2);
    Request[] two = {world.receiveAsync(bytes(99), 0, 4), world.receiveAsync(bytes(99), 0, 3)};
    Request.awaitAny(two);
    Request.awaitSome(two);
    try (PersistentRequest receive = world.receiveInit(room, 0, 5)) {
      receive.start().await();
      receive.start().await();
    }
    Request withdrawn = world.receiveAsync(room, 0, 77);
    withdrawn.cancel();
    withdrawn.await();
    Request tested = world.receiveAsync(room, 0, 6);
    while (tested.test().isEmpty()) {
      Thread.onSpinWait();
    }
    while (world.tryProbe(0, 7).isEmpty()) {
      Thread.onSpinWait();
    }
    world.receive(room, 0, 7);
    Message claimed = world.matchedProbe(0, 8);
    world.receiveAsync(room, 0, 9).toFuture().join();
    claimed.receive(room);
    try {
      world.receive(bytes(2), 0, 10);
    } catch (MpiException expected) {
      // A truncated message has been received all the same.
    }
  }

  private static void passOne(Communicator comm, int tag) {
    if (comm.rank() == 0) {
      comm.send(bytes(tag), 1, tag);
    } else {
      comm.receive(bytes(99), 0, tag);
    }
  }

  private static void threads(Mpi mpi) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 1; i <= THREADS; i++) {
      int tag = i;
      Thread thread =
          new Thread(
              () -> {
                for (int n = 0; n < MESSAGES_PER_THREAD; n++) {
                  try (Region unused = mpi.region("thread " + tag)) {
                    passOne(mpi.world(), tag);
                  }
                }
              });
      thread.start();
      threads.add(thread);
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Overflows a small file's call ring and its names. */
  private static void many(Mpi mpi) {
    Data data = bytes(MANY);
    for (int i = 1; i <= MANY; i++) {
      if (mpi.world().rank() == 0) {
        mpi.world().send(data.slice(0, i % 500), 1, 0);
      } else {
        try (Region unused = mpi.region("step " + i)) {
          mpi.world().receive(data, 0, 0);
        }
      }
    }
    try (Communicator late = mpi.world().duplicate()) {
      passOne(late, 33);
    }
  }

  private static void abort(Mpi mpi) {
    mpi.world().barrier();
    if (mpi.world().rank() == 1) {
      mpi.abort(3);
    }
    mpi.world().barrier();
  }

  private static Data bytes(int count) {
    return Data.of(Buffers.bytes(count));
  }
}
