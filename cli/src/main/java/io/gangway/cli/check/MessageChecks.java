package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.TAG;
import static io.gangway.cli.check.Trial.direct;
import static io.gangway.cli.check.Trial.pattern;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.MpiException;
import io.gangway.PartitionedReceive;
import io.gangway.PartitionedSend;
import io.gangway.PersistentRequest;
import io.gangway.ProgressMode;
import io.gangway.Request;
import io.gangway.RequestScope;
import io.gangway.SendMode;
import io.gangway.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/** Point-to-point messages, around the ring. */
final class MessageChecks {
  /** Ints in messages below, near and far above the libraries' eager limits. */
  private static final int[] COUNTS = {1, 2_000, 150_000};

  private MessageChecks() {}

  static void sizes(Trial t) {
    for (int count : COUNTS) {
      int[] mine = pattern(t.rank, count);
      int[] theirs = pattern(t.previous, count);
      exchange(t, "an array", Data.of(mine), Data.of(new int[count]), theirs);
      exchange(t, "a buffer", direct(mine), Data.allocate(Datatype.INT, count), theirs);
    }
    Data room = Data.allocateFromLibrary(Datatype.INT, 100);
    exchange(t, "MPI's memory", direct(pattern(t.rank, 100)), room, pattern(t.previous, 100));
  }

  private static void exchange(Trial t, String memory, Data mine, Data room, int[] theirs) {
    String what = "a message of " + mine.byteSize() + " bytes into " + memory;
    Request sent = t.comm.sendAsync(mine, t.next, TAG);
    Status status = t.comm.receive(room, Communicator.ANY_SOURCE, TAG);
    sent.await();
    t.expect("the source of " + what, status.source(), t.previous);
    t.expect("the count of " + what, status.count(), theirs.length);
    t.expectInts(what, room, theirs);
  }

  static void modes(Trial t) {
    t.mpi.attachSendBuffer(4096);
    for (SendMode mode : SendMode.values()) {
      int[] room = new int[16];
      Request received = t.comm.receiveAsync(Data.of(room), t.previous, TAG);
      if (mode == SendMode.READY) {
        t.comm.barrier();
      }
      t.comm.send(Data.of(pattern(t.rank, room.length)), t.next, TAG, mode);
      received.await();
      t.expectInts("a " + mode + " send", room, pattern(t.previous, room.length));
    }
    t.mpi.detachSendBuffer();
    Data both = direct(pattern(t.rank, 16));
    t.comm.sendReceive(both, t.next, TAG, t.previous, TAG);
    t.expectInts("MPI_Sendrecv_replace", both, pattern(t.previous, 16));
  }

  static void probes(Trial t) {
    Request sent = t.comm.sendAsync(Data.of(pattern(t.rank, 5)), t.next, TAG);
    Status status = t.comm.probe(t.previous, Communicator.ANY_TAG);
    t.expect("the tag from MPI_Probe", status.tag(), TAG);
    t.expect("the count from MPI_Probe", status.count(Datatype.INT), 5);
    int[] received = t.comm.matchedProbe(t.previous, TAG).receiveArray(int[].class);
    t.expectInts("MPI_Mrecv", received, pattern(t.previous, 5));
    sent.await();
  }

  static void requests(Trial t) {
    int[] room = new int[64];
    try (RequestScope scope = t.mpi.scope()) {
      for (int i = 0; i < room.length; i++) {
        t.comm.receiveAsync(Data.of(room).slice(i, 1), t.previous, TAG);
      }
      for (int value : pattern(t.rank, room.length)) {
        t.comm.sendAsync(Data.of(new int[] {value}), t.next, TAG);
      }
      scope.awaitAll();
    }
    t.expectInts("the order of 64 messages", room, pattern(t.previous, room.length));

    int[] value = new int[1];
    Data landing = direct(0);
    try (PersistentRequest send = t.comm.sendInit(Data.of(value), t.next, TAG);
        PersistentRequest receive = t.comm.receiveInit(landing, t.previous, TAG)) {
      for (int start = 1; start <= 2; start++) {
        value[0] = t.rank + start;
        Request.awaitAll(PersistentRequest.startAll(receive, send));
        t.expectInts("a persistent message", landing, t.previous + start);
      }
    }

    Request unmatched = t.comm.receiveAsync(Data.of(room), t.previous, TAG + 1);
    unmatched.cancel();
    t.expect("MPI_Test_cancelled", unmatched.await().isCancelled(), true);
  }

  static void errors(Trial t) {
    Request sent = t.comm.sendAsync(direct(1, 2, 3, 4), t.next, TAG);
    Data room = direct(0, 0, 0, 0);
    try {
      t.comm.receive(room.slice(0, 2), t.previous, TAG);
      t.fail("a message that was longer than its receive raised no error");
    } catch (MpiException e) {
      t.expect("a message that was longer than its receive", e.errorClass(), ErrorClass.TRUNCATE);
    }
    t.expectInts("the memory behind a short receive", room.slice(2, 2), 0, 0);
    sent.await();
  }

  /** A callback passes on what it has received, so a second thread calls MPI. */
  static void futures(Trial t) throws Exception {
    Data first = direct(0);
    int[] second = new int[1];
    CompletableFuture<Void> passedOn =
        t.comm
            .receiveAsync(first, t.previous, TAG)
            .toFuture()
            .thenAccept(status -> t.comm.send(first, t.next, TAG + 1));
    Request received = t.comm.receiveAsync(Data.of(second), t.previous, TAG + 1);
    t.comm.send(direct(t.rank + 1), t.next, TAG);
    passedOn.get();
    received.toFuture().get();
    t.expectInts("a message from a callback", second, (t.previous + t.size - 1) % t.size + 1);
  }

  /** No rank calls MPI while the messages move, so without a working engine this hangs. */
  static void progress(Trial t) throws Exception {
    if (t.mpi.progress().mode() != ProgressMode.AUTO) {
      throw new Check.Skipped("progress is " + t.mpi.progress().mode());
    }
    int count = 125_000;
    Data room = Data.allocate(Datatype.INT, count);
    CountDownLatch done = new CountDownLatch(2);
    List<Request> requests =
        List.of(
            t.comm.receiveAsync(room, t.previous, TAG),
            t.comm.sendAsync(direct(pattern(t.rank, count)), t.next, TAG));
    for (Request request : requests) {
      var unused = request.toFuture().whenComplete((status, failure) -> done.countDown());
    }
    done.await();
    Request.awaitAll(requests);
    t.expectInts("a message that the engine moved", room, pattern(t.previous, count));
  }

  static void partitioned(Trial t) throws Check.Skipped {
    t.require(Feature.PARTITIONED_COMMUNICATION);
    Data room = direct(new int[64]);
    try (PartitionedSend send =
            t.comm.partitionedSendInit(direct(pattern(t.rank, 64)), 4, t.next, TAG);
        PartitionedReceive receive = t.comm.partitionedReceiveInit(room, 4, t.previous, TAG)) {
      Request[] started = {receive.start(), send.start()};
      send.ready(3, 1, 0, 2);
      Request.awaitAll(started);
    }
    t.expectInts("a partitioned message", room, pattern(t.previous, 64));
  }
}
