package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Freeable;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

class ClassicRequestsTest extends OnRanks {
  private Request receive(int tag) throws MPIException {
    return comm.iRecv(ints(0), 1, MPI.INT, rank, tag);
  }

  private void send(int tag) throws MPIException {
    comm.iSend(ints(tag), 1, MPI.INT, rank, tag).waitFor();
  }

  @MpiTest
  void arraysServeRequestsToo() throws MPIException {
    int peer = 1 - rank;
    double[] large = new double[100_000];
    int[] small = {-1, -1, -1};
    double[] own = new double[large.length];
    Arrays.fill(own, rank + 0.5);
    Request[] requests = {
      comm.iRecv(large, large.length, MPI.DOUBLE, peer, 0),
      comm.iRecv(small, 3, MPI.INT, peer, 1),
      comm.iSend(own, own.length, MPI.DOUBLE, peer, 0),
      comm.iSend(new int[] {rank, 7, 8}, 2, MPI.INT, peer, 1)
    };
    System.gc();
    Request.waitAll(requests);
    assertThat(Arrays.stream(large).distinct()).containsExactly(peer + 0.5);
    assertThat(small).containsExactly(peer, 7, -1);
    assertFails(MPI.ERR_COUNT, () -> comm.iRecv(small, 4, MPI.INT, peer, 0));
    assertFails(MPI.ERR_BUFFER, () -> comm.iSend("text", 1, MPI.CHAR, peer, 0));
  }

  @MpiTest
  void everySendModeDelivers() throws MPIException {
    byte[] room = new byte[3 * (Integer.BYTES + MPI.BSEND_OVERHEAD)];
    MPI.attachBuffer(room);
    IntBuffer got = MPI.newIntBuffer(12);
    Request[] receives = new Request[12];
    int peer = 1 - rank;
    for (int i = 0; i < receives.length; i++) {
      receives[i] = comm.iRecv(MPI.slice(got, i), 1, MPI.INT, peer, 0);
    }
    comm.barrier();
    comm.send(ints(0), 1, MPI.INT, peer, 0);
    comm.bSend(ints(1), 1, MPI.INT, peer, 0);
    comm.sSend(ints(2), 1, MPI.INT, peer, 0);
    comm.rSend(ints(3), 1, MPI.INT, peer, 0);
    Request.waitAll(
        new Request[] {
          comm.iSend(ints(4), 1, MPI.INT, peer, 0),
          comm.ibSend(ints(5), 1, MPI.INT, peer, 0),
          comm.isSend(ints(6), 1, MPI.INT, peer, 0),
          comm.irSend(ints(7), 1, MPI.INT, peer, 0)
        });
    Prequest[] prepared = {
      comm.sendInit(ints(8), 1, MPI.INT, peer, 0),
      comm.bSendInit(ints(9), 1, MPI.INT, peer, 0),
      comm.sSendInit(ints(10), 1, MPI.INT, peer, 0),
      comm.rSendInit(ints(11), 1, MPI.INT, peer, 0)
    };
    Prequest.startAll(prepared);
    Request.waitAll(prepared);
    for (Freeable request : prepared) {
      request.free();
    }
    assertThat(Request.waitAllStatus(receives)).extracting(Status::getSource).containsOnly(peer);
    assertThat(MPI.detachBuffer()).isSameAs(room);
    assertThat(contents(got)).isEqualTo(IntStream.range(0, 12).toArray());
  }

  @MpiTest
  void smallBufferedSendNeedsNoBuffer() throws MPIException {
    IntBuffer value = ints(1);
    comm.bSend(value, 1, MPI.INT, rank, 0);
    comm.ibSend(value.put(0, 2), 1, MPI.INT, rank, 0).waitFor();
    value.put(0, 3);
    int[] got = new int[2];
    comm.recv(got, 1, MPI.INT, rank, 0);
    comm.recv(MPI.slice(got, 1), 1, MPI.INT, rank, 0);
    assertThat(got).containsExactly(1, 2);
    assertFails(MPI.ERR_BUFFER, () -> comm.bSend(new byte[1 << 20], 1 << 20, MPI.BYTE, rank, 0));
  }

  @MpiTest
  void completionMakesOnlyPlainRequestsNull() throws MPIException {
    Prequest prepared = comm.recvInit(ints(0), 1, MPI.INT, rank, 1);
    for (int round = 0; round < 2; round++) {
      Request plain = receive(2);
      prepared.start();
      assertThat(prepared.test()).isFalse();
      assertFails(MPI.ERR_REQUEST, prepared::start);
      send(1);
      send(2);
      assertThat(Request.waitAllStatus(new Request[] {prepared, plain}))
          .extracting(Status::getTag)
          .containsExactly(1, 2);
      assertThat(List.of(prepared.isNull(), plain.isNull())).containsExactly(false, true);
    }
    assertThat(prepared.waitStatus().getTag()).isEqualTo(MPI.ANY_TAG);
    prepared.free();
    assertThat(prepared.isNull()).isTrue();
  }

  @MpiTest
  void anyAndSomeReportEachRequestOnce() throws MPIException {
    Request[] requests = {MPI.REQUEST_NULL, receive(1), receive(2), receive(3)};
    assertThat(Request.testAnyStatus(requests)).isNull();
    assertThat(Request.testSome(requests)).isEmpty();
    assertThat(Request.testAll(requests)).isFalse();
    send(2);
    assertThat(Request.waitAnyStatus(requests).getIndex()).isEqualTo(2);
    send(3);
    assertThat(Request.waitSome(requests)).containsExactly(3);
    send(1);
    while (requests[1].getStatus() == null) {
      Thread.yield();
    }
    assertThat(Request.waitAny(requests)).isEqualTo(1);
    assertThat(Request.waitAny(requests)).isEqualTo(MPI.UNDEFINED);
    assertThat(Request.waitSome(requests)).isNull();
    assertThat(Request.testAllStatus(requests)).hasSize(4);
  }

  @MpiTest
  void oneFailureCompletesTheOthers() throws MPIException {
    if (rank == 0) {
      comm.send(new int[2], 2, MPI.INT, 1, 1);
      comm.send(new int[1], 1, MPI.INT, 1, 2);
      return;
    }
    Request[] requests = {
      comm.iRecv(ints(0), 1, MPI.INT, 0, 1), comm.iRecv(ints(0), 1, MPI.INT, 0, 2)
    };
    assertFails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests));
    assertThat(requests).allMatch(Request::isNull);
  }

  @MpiTest
  void receiveCanBeCancelled() throws MPIException {
    Request request = receive(1);
    request.cancel();
    Status status = request.waitStatus();
    assertThat(status.isCancelled()).isTrue();
    status.setCancelled(false);
    assertThat(status.isCancelled()).isFalse();
  }

  @MpiTest
  void interruptDoesNotEndAWait(Path folder) throws Exception {
    if (rank == 0) {
      comm.recv(null, 0, MPI.INT, 1, 0);
      // Long enough for the other rank to leave its first burst of polls; the test holds either
      // way.
      Thread.sleep(50);
      comm.send(new int[] {9}, 1, MPI.INT, 1, 0);
      return;
    }
    int[] got = new int[1];
    comm.send(null, 0, MPI.INT, 0, 0);
    Thread.currentThread().interrupt();
    comm.recv(got, 1, MPI.INT, 0, 0);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(got).containsExactly(9);
  }

  @MpiTest
  void probesFindMessages() throws MPIException {
    Message message = new Message();
    assertThat(comm.iProbe(rank, 4)).isNull();
    assertThat(message.imProbe(rank, 4, comm)).isNull();
    Request sent = comm.iSend(ints(1, 2, 3), 3, MPI.INT, 1 - rank, 5);
    assertThat(comm.probe(MPI.ANY_SOURCE, 5).getCount(MPI.INT)).isEqualTo(3);
    assertThat(message.mProbe(1 - rank, MPI.ANY_TAG, comm).getTag()).isEqualTo(5);
    IntBuffer got = MPI.newIntBuffer(3);
    message.imRecv(got, 3, MPI.INT).waitFor();
    sent.waitFor();
    assertThat(contents(got)).containsExactly(1, 2, 3);
    assertThat(message.isNull()).isTrue();
    message.mProbe(MPI.PROC_NULL, 0, comm);
    assertThat(message.isNoProc()).isTrue();
    assertThat(message.mRecv(null, 3, MPI.INT).getSource()).isEqualTo(MPI.PROC_NULL);
  }

  @MpiTest
  void replaceSwapsContents() throws MPIException {
    int[] value = {rank};
    comm.sendRecvReplace(value, 1, MPI.INT, 1 - rank, 0, 1 - rank, 0);
    assertThat(value).containsExactly(1 - rank);
  }
}
