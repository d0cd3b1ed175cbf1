package io.gangway.compat.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.UserFunction;

class ClassicCollectivesTest extends OnRanks {
  private static final int[] COUNTS = {1, 2, 99};
  private static final int[] PLACES = {3, 0, -99};

  @MpiTest
  void argumentsOfTheRootAreIgnoredElsewhere() throws MPIException {
    int[] all = rank == 1 ? new int[] {7, 7, 7} : null;
    comm.gather(
        new int[] {10 + rank}, 1, MPI.INT, all, rank, rank == 1 ? MPI.INT : MPI.DATATYPE_NULL, 1);
    assertThat(all).isEqualTo(rank == 1 ? new int[] {10, 11, 7} : null);
    int[] own = new int[1];
    comm.scatter(all, rank, MPI.INT, own, 1, MPI.INT, 1);
    assertThat(own).containsExactly(10 + rank);
    comm.reduce(own, all, 1, MPI.INT, MPI.SUM, 1);
    assertThat(all).isEqualTo(rank == 1 ? new int[] {21, 11, 7} : null);
  }

  @MpiTest
  void rootWorksInPlace() throws MPIException {
    IntBuffer data = rank == 0 ? ints(1, 0) : ints(2);
    comm.iGather(data, 1, MPI.INT, 0).waitFor();
    assertThat(contents(data)).isEqualTo(rank == 0 ? new int[] {1, 2} : new int[] {2});
    comm.reduce(data, 1, MPI.INT, MPI.SUM, 0);
    data.put(data.capacity() - 1, 5 * (1 - rank));
    comm.scatter(data, 1, MPI.INT, 0);
    assertThat(data.get(0)).isEqualTo(rank == 0 ? 3 : 5);
    comm.iBcast(data, 1, MPI.INT, 1).waitFor();
    assertThat(data.get(0)).isEqualTo(5);
  }

  @MpiTest
  void longReductionWorksInPlaceAtAnyRoot() throws MPIException {
    for (int root = 0; root < size; root++) {
      int[] values = IntStream.range(0, 10_000).toArray();
      comm.reduce(values, values.length, MPI.INT, MPI.SUM, root);
      assertThat(values[9_999]).isEqualTo(rank == root ? 19_998 : 9_999);
    }
  }

  @MpiTest
  void blocksLeaveGapsAndIgnoreSpareEntries() throws MPIException {
    int[] own = {10 + rank, 20 + rank};
    int[] all = {7, 7, 7, 7};
    comm.allGatherv(own, COUNTS[rank], MPI.INT, all, COUNTS, PLACES, MPI.INT);
    assertThat(all).containsExactly(11, 21, 7, 10);
    if (rank == 0) {
      comm.scatterv(new int[] {1, 2, 3, 4}, COUNTS, PLACES, MPI.INT, 0);
      comm.gatherv(all, COUNTS, PLACES, MPI.INT, 0);
      assertThat(all).containsExactly(1, 2, 7, 10);
    } else {
      comm.scatterv(own, 2, MPI.INT, 0);
      comm.gatherv(own, 2, MPI.INT, 0);
    }
  }

  @MpiTest
  void blocksMayLieBeforeASliceAndEmptyOnesAnywhere() throws MPIException {
    int[] own = {10 + rank};
    int[] ones = {1, 1};
    int[] places = {-2, 0};
    int[] array = {7, 7, 7, 7};
    comm.allGatherv(own, 1, MPI.INT, MPI.slice(array, 3), ones, places, MPI.INT);
    assertThat(array).containsExactly(7, 10, 7, 11);

    IntBuffer buffer = ints(7, 7, 7, 7);
    Datatype[] types = {MPI.INT, MPI.INT};
    comm.allToAllw(
        own, ones, new int[2], types, MPI.slice(buffer, 2), ones, new int[] {4, -8}, types);
    assertThat(contents(buffer)).containsExactly(11, 7, 7, 10);

    comm.allGatherv(own, rank, MPI.INT, array, new int[] {0, 1}, new int[] {-99, 0}, MPI.INT);
    assertThat(array).containsExactly(11, 10, 7, 11);
    assertFails(MPI.ERR_COUNT, () -> comm.allGatherv(MPI.slice(array, 1), ones, places, MPI.INT));
  }

  @MpiTest
  void changedCountsAreNoticed() throws MPIException {
    int[] places = {0, 1};
    for (int round = 0; round < 2; round++) {
      IntBuffer all = ints(0, 0);
      comm.iAllGatherv(ints(1 + rank), 1, MPI.INT, all, new int[] {1, 1}, places, MPI.INT)
          .waitFor();
      assertThat(all.get(places[1])).isEqualTo(2);
      places[0] = 1;
      places[1] = 0;
    }
  }

  @MpiTest
  void everyRankExchangesWithEveryRank() throws MPIException {
    int[] out = {10 * rank, 10 * rank + 1};
    int[] ones = {1, 1};
    int[] in = new int[2];
    comm.allToAll(out, 1, MPI.INT, in, 1, MPI.INT);
    assertThat(in).containsExactly(rank, 10 + rank);
    comm.allToAllv(out, ones, new int[] {0, 1}, MPI.INT, in, ones, new int[] {1, 0}, MPI.INT);
    assertThat(in).containsExactly(10 + rank, rank);
    Datatype[] types = {MPI.INT, MPI.INT};
    int[] byteOffsets = {0, 4};
    comm.allToAllw(out, ones, byteOffsets, types, in, ones, byteOffsets, types);
    assertThat(in).containsExactly(rank, 10 + rank);
    in[rank] = -rank;
    comm.allGather(in, 1, MPI.INT);
    assertThat(in).containsExactly(0, -1);
  }

  @MpiTest(ranks = 3)
  void reductionsDealOutTheirResults() throws MPIException {
    int[] input = {1 + rank, 10, 100};
    int[] result = {-1, -1};
    comm.exScan(input, rank == 0 ? null : result, 1, MPI.INT, MPI.SUM);
    assertThat(result[0]).isEqualTo(new int[] {-1, 1, 3}[rank]);
    comm.scan(input, result, 1, MPI.INT, MPI.PROD);
    assertThat(result[0]).isEqualTo(new int[] {1, 2, 6}[rank]);
    comm.reduceScatterBlock(input, result, 1, MPI.INT, MPI.SUM);
    assertThat(result[0]).isEqualTo(new int[] {6, 30, 300}[rank]);
    IntBuffer inPlace = ints(input);
    comm.iReduceScatter(inPlace, new int[] {1, 1, 1}, MPI.INT, MPI.MAX).waitFor();
    assertThat(inPlace.get(0)).isEqualTo(new int[] {3, 10, 100}[rank]);
  }

  @MpiTest
  void bytesAndBooleansReduce() throws MPIException {
    byte[] bytes = {(byte) (1 + rank)};
    boolean[] flags = {rank == 0, false};
    comm.allReduce(bytes, 1, MPI.BYTE, MPI.SUM);
    comm.allReduce(flags, 2, MPI.BOOLEAN, MPI.BOR);
    assertThat(bytes).containsExactly(3);
    assertThat(flags).containsExactly(true, false);
  }

  @MpiTest
  void userFunctionGetsArraysInRankOrder() throws MPIException {
    Op append =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type)
                  throws MPIException {
                for (int i = 0; i < count * type.getExtent(); i++) {
                  ((long[]) inOut)[i] += 10 * ((long[]) in)[i];
                }
              }
            },
            false);
    Datatype pair = Datatype.createContiguous(2, MPI.LONG);
    long[] digits = {1 + rank, 5 + rank};
    comm.allReduce(digits, 1, pair, append);
    assertThat(digits).containsExactly(12, 56);
    assertThat(append.isCommutative()).isFalse();
    append.free();
    assertThat(append.isNull()).isTrue();
    assertFails(MPI.ERR_OP, () -> comm.allReduce(digits, 1, pair, append));
    assertFails(MPI.ERR_OP, MPI.SUM::free);
    pair.free();
  }

  @MpiTest
  void userFunctionReachesAllOfATypeThatIsFreedMeanwhile() throws MPIException {
    Op addThird =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type) {
                ((int[]) inOut)[2] += ((int[]) in)[2];
              }
            },
            true);
    Datatype third = Datatype.createIndexed(new int[] {1}, new int[] {2}, MPI.INT);
    IntBuffer values = ints(7, 7, 1 + rank);
    // Rank 1 starts only once rank 0 has freed its type.
    if (rank == 1) {
      comm.recv(null, 0, MPI.INT, 0, 0);
    }
    Request sum = comm.iAllReduce(values, 1, third, addThird);
    third.free();
    if (rank == 0) {
      comm.send(null, 0, MPI.INT, 1, 0);
    }
    sum.waitFor();
    assertThat(contents(values)).containsExactly(7, 7, 3);
  }

  @MpiTest
  void userFunctionMayMakeLocalCalls() throws MPIException {
    Op add =
        new Op(
            new UserFunction() {
              @Override
              public void call(Object in, Object inOut, int count, Datatype type)
                  throws MPIException {
                Comm.reduceLocal(in, inOut, count, type, MPI.SUM);
              }
            },
            true);
    Op addTwice =
        new Op(
            new UserFunction() {
              @Override
              public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
                  throws MPIException {
                double start = MPI.wtime();
                byte[] packed = new byte[comm.packSize(count, type)];
                comm.pack(in, count, type, packed, 0);
                int[] doubled = new int[count];
                comm.unpack(packed, 0, doubled, count, type);
                Comm.reduceLocal(in, doubled, count, type, add);
                Comm.reduceLocal(doubled, inOut, count, type, MPI.SUM);
                assertThat(MPI.wtime() + MPI.wtick()).isGreaterThan(start);
                assertFails(MPI.ERR_OTHER, comm::barrier);
              }
            },
            false);
    int[] values = {1 + rank, 10 + rank};
    comm.allReduce(values, 2, MPI.INT, addTwice);
    assertThat(values).containsExactly(4, 31);
    IntBuffer direct = ints(1 + rank, 10 + rank);
    comm.iAllReduce(direct, 2, MPI.INT, addTwice).waitFor();
    assertThat(contents(direct)).containsExactly(4, 31);
  }

  @MpiTest
  void aBlockMayBeLongerThanWhatIsSent() throws MPIException {
    int[] ones = {1, 1};
    int[] twos = {2, 2};
    int[] places = {0, 2};
    int[] all = {5, 6, 7, 8};
    comm.gatherv(new int[] {10 + rank}, 1, MPI.INT, all, twos, places, MPI.INT, 1);
    assertThat(all).isEqualTo(rank == 1 ? new int[] {10, 6, 11, 8} : new int[] {5, 6, 7, 8});

    int[] own = {-1, -2};
    comm.scatterv(all, ones, places, MPI.INT, own, 2, MPI.INT, 1);
    assertThat(own).containsExactly(10 + rank, -2);

    int[] received = {-3, -4, -5, -6};
    comm.allToAllv(
        new int[] {rank, 0, 20 + rank}, ones, places, MPI.INT, received, twos, places, MPI.INT);
    assertThat(received).containsExactly(20 * rank, -4, 20 * rank + 1, -6);
    assertThat(twos).containsExactly(2, 2);
  }

  @MpiTest
  void userFunctionMayThrow() {
    MPIException thrown = new MPIException("from the function");
    Op failing =
        new Op(
            new UserFunction() {
              @Override
              public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type)
                  throws MPIException {
                throw thrown;
              }
            },
            true);
    assertThatThrownBy(() -> Comm.reduceLocal(new int[1], new int[1], 1, MPI.INT, failing))
        .isSameAs(thrown);
  }

  @MpiTest
  void countsThatCannotWorkAreRefused() {
    assertFails(
        MPI.ERR_COUNT, () -> comm.allGather(new int[1], 1, MPI.INT, new int[1], 1, MPI.INT));
    assertFails(
        MPI.ERR_COUNT, () -> comm.allGather(new int[1], 1, MPI.INT, new int[4], 2, MPI.INT));
    assertFails(MPI.ERR_COUNT, () -> comm.allGatherv(new int[3], COUNTS, PLACES, MPI.INT));
    assertFails(MPI.ERR_ARG, () -> comm.allGatherv(new int[4], new int[1], PLACES, MPI.INT));
    assertFails(MPI.ERR_ROOT, () -> comm.bcast(new int[1], 1, MPI.INT, size));
  }
}
