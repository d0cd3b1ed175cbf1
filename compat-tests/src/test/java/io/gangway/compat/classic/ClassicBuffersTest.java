package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.junit.MpiTest;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

class ClassicBuffersTest extends OnRanks {
  @MpiTest
  void shortMessageLeavesTheTailOfAnArray() throws MPIException {
    int[] into = {7, 7, 7, 7};
    if (rank == 0) {
      comm.send(new int[] {1, 2}, 2, MPI.INT, 1, 5);
      return;
    }
    Status status = comm.recv(into, 4, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    assertThat(into).containsExactly(1, 2, 7, 7);
    assertThat(
            List.of(
                status.getSource(), status.getTag(), status.getCount(MPI.INT), status.getError()))
        .containsExactly(0, 5, 2, MPI.SUCCESS);
  }

  @MpiTest
  void everyPrimitiveTravels() throws MPIException {
    Object[][] cases = {
      {new boolean[] {true}, new boolean[1], MPI.BOOLEAN},
      {new byte[] {-3}, new byte[1], MPI.BYTE},
      {new char[] {'x'}, new char[1], MPI.CHAR},
      {new short[] {-4}, new short[1], MPI.SHORT},
      {new long[] {1L << 40}, new long[1], MPI.LONG},
      {new float[] {0.5f}, new float[1], MPI.FLOAT},
      {new double[] {0.25}, new double[1], MPI.DOUBLE}
    };
    for (Object[] one : cases) {
      echo(one[0], 1, (Datatype) one[2], one[1], 1, (Datatype) one[2]);
      assertThat(one[1]).isEqualTo(one[0]);
    }
  }

  @MpiTest
  void positionAndLimitAreIgnoredAndKept() throws MPIException {
    IntBuffer from = ints(1, 2, 3).position(3);
    IntBuffer into = ints(0, 0, 0).position(1).limit(2);
    echo(from, 3, MPI.INT, into, 3, MPI.INT);
    assertThat(contents(into)).containsExactly(1, 2, 3);
    assertThat(List.of(into.position(), into.limit())).containsExactly(1, 2);
  }

  @MpiTest
  void slicesGiveOffsets() throws MPIException {
    int[] array = new int[4];
    echo(MPI.slice(ints(1, 2, 3), 1), 2, MPI.INT, MPI.slice(array, 2), 2, MPI.INT);
    assertThat(array).containsExactly(0, 0, 2, 3);
  }

  @MpiTest
  void oneBufferServesChangingCountsAndTypes() throws MPIException {
    ByteBuffer from = MPI.newByteBuffer(16);
    ByteBuffer into = MPI.newByteBuffer(16);
    assertThat(echo(from, 2, MPI.INT, into, 16, MPI.BYTE).getCount(MPI.BYTE)).isEqualTo(8);
    assertThat(echo(from, 2, MPI.LONG, into, 16, MPI.BYTE).getCount(MPI.BYTE)).isEqualTo(16);
    assertThat(echo(from, 1, MPI.LONG, into, 16, MPI.BYTE).getCount(MPI.BYTE)).isEqualTo(8);
  }

  @MpiTest
  void buffersWithEqualContentsStayApart() throws MPIException {
    // More buffers than the cache has slots, so that some share one.
    IntBuffer all = MPI.newIntBuffer(6000);
    for (int i = 0; i < all.capacity(); i++) {
      Comm.reduceLocal(new int[] {i}, all.slice(i, 1), 1, MPI.INT, MPI.SUM);
    }
    assertThat(contents(all)).isEqualTo(IntStream.range(0, all.capacity()).toArray());
  }

  @MpiTest
  void usedBufferCanBeCollected() throws MPIException {
    IntBuffer buffer = ints(1);
    echo(buffer, 1, MPI.INT, new int[1], 1, MPI.INT);
    WeakReference<IntBuffer> watched = new WeakReference<>(buffer);
    buffer = null;
    System.gc();
    assertThat(watched.get()).isNull();
  }

  @MpiTest
  void droppedSendBufferStillArrives() throws MPIException {
    int[] sent = IntStream.range(0, 100_000).toArray();
    if (rank == 0) {
      comm.iSend(ints(sent), sent.length, MPI.INT, 1, 0).free();
      System.gc();
      ints(new int[sent.length]);
    }
    comm.barrier();
    if (rank == 1) {
      int[] got = new int[sent.length];
      comm.recv(got, got.length, MPI.INT, 0, 0);
      assertThat(got).isEqualTo(sent);
    }
    comm.barrier();
  }

  @MpiTest
  void typeMayBeNarrowerThanTheArray() throws MPIException {
    int[] into = {0, 0x02020202, 7};
    Status status = echo(new int[] {70_000, 0x01010101, 3}, 3, MPI.CHAR, into, 5, MPI.CHAR);
    assertThat(status.getCount(MPI.CHAR)).isEqualTo(3);
    int halves = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? 0x02020101 : 0x01010202;
    assertThat(into).containsExactly(70_000, halves, 7);
  }

  @MpiTest
  void noBufferIsNeededForNothing() throws MPIException {
    assertThat(echo(null, 0, MPI.INT, null, 0, MPI.INT).getCount(MPI.INT)).isZero();
    comm.send(null, 5, MPI.INT, MPI.PROC_NULL, 0);
    assertThat(comm.recv(null, 5, MPI.INT, MPI.PROC_NULL, 0).getSource()).isEqualTo(MPI.PROC_NULL);
  }

  @MpiTest
  void badArgumentsAreRefused() {
    assertFails(MPI.ERR_COUNT, () -> comm.send(new int[2], 3, MPI.INT, 0, 0));
    assertFails(MPI.ERR_COUNT, () -> comm.recv(ints(1, 2), 3, MPI.INT, 0, 0));
    assertFails(
        MPI.ERR_COUNT, () -> comm.recv(IntBuffer.allocate(9).slice(1, 2), 3, MPI.INT, 0, 0));
    assertFails(MPI.ERR_COUNT, () -> comm.send(ints(1), -1, MPI.INT, 0, 0));
    assertFails(MPI.ERR_BUFFER, () -> comm.recv(ints(1).asReadOnlyBuffer(), 1, MPI.INT, 0, 0));
    assertFails(MPI.ERR_BUFFER, () -> comm.send(null, 1, MPI.INT, 0, 0));
    assertFails(MPI.ERR_BUFFER, () -> comm.send("text", 1, MPI.CHAR, 0, 0));
    assertFails(MPI.ERR_TYPE, () -> comm.send(ints(1), 1, MPI.DATATYPE_NULL, 0, 0));
    assertFails(MPI.ERR_RANK, () -> comm.send(ints(1), 1, MPI.INT, MPI.ANY_SOURCE, 0));
    assertFails(MPI.ERR_TAG, () -> comm.send(ints(1), 1, MPI.INT, 0, MPI.ANY_TAG));
    assertFails(MPI.ERR_TRUNCATE, () -> echo(new int[2], 2, MPI.INT, new int[1], 1, MPI.INT));
    assertThatThrownBy(() -> comm.iSend(IntBuffer.allocate(1), 1, MPI.INT, 0, 0))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> MPI.newDoubleBuffer(1 << 29))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
