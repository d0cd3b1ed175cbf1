package io.gangway.mpj.habits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.junit.MpiTest;
import java.io.Serializable;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpjbuf.Buffer;
import mpjbuf.BufferFactory;

class MessagesTest extends OnWorld {
  private static final class Link implements Serializable {
    private static final long serialVersionUID = 1;
    Link next;
  }

  @MpiTest(ranks = 3)
  void initDropsTheLaunchersArguments() {
    assertThat(MPI.Init(new String[] {"1", "3", "smpdev", "a"})).containsExactly("a");
    assertThat(MPI.Init(new String[] {"1", "3", "a"})).containsExactly("1", "3", "a");
  }

  @MpiTest(ranks = 3)
  void offsetsCountElementsAndTheStatusHasFields() {
    long[] values = {1, 2, 3, 4, 5};
    if (rank == 0) {
      world.Send(values, 1, 2, MPI.LONG, 1, -7);
    } else if (rank == 1) {
      assertThat(world.Probe(0, MPI.ANY_TAG).Get_count(MPI.LONG)).isEqualTo(2);
      // The count may exceed the array.
      Status status = world.Recv(values, 2, 100, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG);
      assertThat(values).containsExactly(1, 2, 2, 3, 5);
      assertThat(new int[] {status.source, status.tag, status.count, status.numEls})
          .containsExactly(0, -7, 2, 2);
      assertThat(status.Get_count(MPI.LONG2)).isOne();
    }
    world.Barrier();
  }

  @MpiTest(ranks = 3)
  void oneNumberTravelsAsAnyOtherMessageDoes() {
    double[] doubles = {0.5, 1.5};
    long[] longs = {1L << 40, 2};
    int[] ints = {3, 4, 5};
    if (rank == 0) {
      world.Send(doubles, 1, 1, MPI.DOUBLE, 1, 1);
      world.Send(longs, 0, 1, MPI.LONG, 1, -3);
      world.Send(ints, 2, 1, MPI.INT, 1, 3);
      world.Send(ints, 0, 0, MPI.INT, 1, 4);
      CompletableFuture.runAsync(() -> world.Send(ints, 0, 1, MPI.INT, 1, 5)).join();
      assertThatThrownBy(() -> world.Send(ints, 3, 1, MPI.INT, 1, 0))
          .hasMessageContaining("outside the array");
      assertThatThrownBy(() -> world.Send(ints, 0, 1, MPI.FLOAT, 1, 0))
          .hasMessageContaining("needs an array of float");
    } else if (rank == 1) {
      assertThat(world.Recv(doubles, 0, 1, MPI.DOUBLE, 0, 1).count).isOne();
      Status any = world.Recv(longs, 1, 1, MPI.LONG, MPI.ANY_SOURCE, MPI.ANY_TAG);
      assertThat(new int[] {any.source, any.tag, any.numEls}).containsExactly(0, -3, 1);
      world.Recv(ints, 0, 1, MPI.INT, 0, 3);
      assertThat(world.Recv(ints, 1, 1, MPI.INT, 0, 4).count).isZero();
      world.Recv(ints, 1, 1, MPI.INT, MPI.PROC_NULL, 0);
      world.Recv(ints, 2, 1, MPI.INT, 0, 5);
      assertThat(doubles).containsExactly(1.5, 1.5);
      assertThat(longs).containsExactly(1L << 40, 1L << 40);
      assertThat(ints).containsExactly(5, 4, 3);
    }
    world.Barrier();
  }

  @MpiTest(ranks = 3)
  void badArgumentsThrowAnUncheckedException() {
    assertThat(RuntimeException.class).isAssignableFrom(MPIException.class);
    assertThatThrownBy(() -> world.Send(new int[1], 0, 1, MPI.DOUBLE, 0, 0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("int[], but MPI.DOUBLE needs an array of double");
    assertThatThrownBy(() -> world.Send(new int[2], 1, 2, MPI.INT, 0, 0))
        .hasMessageContaining("outside the array of 2");
    assertThatThrownBy(() -> world.Isend(new int[1], 0, 1, MPI.INT, 3, 0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("no rank 3");
    assertThatThrownBy(() -> world.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, 0, 0))
        .hasMessageContaining("not Serializable");
  }

  @MpiTest(ranks = 3)
  void freeRefusesAReceiveWhoseMessageItWouldLose() {
    Datatype everyOther = Datatype.Vector(2, 1, 2, MPI.INT);
    everyOther.Commit();
    int[] numbers = new int[3];
    String[] words = new String[1];
    Request[] receives = {
      world.Irecv(numbers, 0, 1, everyOther, rank, 0), world.Irecv(words, 0, 1, MPI.OBJECT, rank, 1)
    };
    for (Request receive : receives) {
      assertThatThrownBy(receive::Free)
          .isInstanceOf(MPIException.class)
          .hasMessageContaining("Wait or Test");
    }
    world.Isend(new int[] {4, 5}, 0, 2, MPI.INT, rank, 0).Free();
    world.Isend(new String[] {"kept"}, 0, 1, MPI.OBJECT, rank, 1).Free();
    Request.Waitall(receives);
    assertThat(numbers).containsExactly(4, 0, 5);
    assertThat(words).containsExactly("kept");
  }

  @MpiTest(ranks = 3, timeoutSeconds = 20)
  void bothMaySendFirstAndReuseTheBuffer() {
    for (int length : new int[] {1, 200, 32_768}) {
      int[] values = new int[length];
      int other = rank == 2 ? 2 : 1 - rank;
      values[length - 1] = rank + 1;
      world.Send(values, 0, length, MPI.INT, other, 0);
      world.Isend(values, 0, length, MPI.INT, other, 1).Wait();
      values[length - 1] = 0;
      world.Recv(values, 0, length, MPI.INT, other, 1);
      world.Recv(values, 0, length, MPI.INT, other, 0);
      assertThat(values[length - 1]).isEqualTo(other + 1);
    }
  }

  @MpiTest(ranks = 3)
  void everyModeAndPersistentRequests() {
    int[] value = new int[1];
    if (rank == 0) {
      MPI.Buffer_attach(new byte[0]);
      world.Ssend(new int[] {1}, 0, 1, MPI.INT, 1, 0);
      world.Bsend(new int[] {2}, 0, 1, MPI.INT, 1, 0);
      world.Rsend(new int[] {3}, 0, 1, MPI.INT, 1, 0);
      world.Issend(new int[] {4}, 0, 1, MPI.INT, 1, 0).Wait();
      Prequest send = world.Send_init(value, 0, 1, MPI.INT, 1, 0);
      for (value[0] = 5; value[0] <= 6; value[0]++) {
        Prequest.Startall(new Prequest[] {send});
        send.Wait();
      }
      MPI.Buffer_detach();
    } else if (rank == 1) {
      Prequest receive = world.Recv_init(value, 0, 1, MPI.INT, 0, 0);
      for (int expected = 1; expected <= 6; expected++) {
        receive.Start();
        assertThat(receive.Wait().source).isZero();
        assertThat(value).containsExactly(expected);
      }
    }
    assertThat(world.Recv(value, 0, 1, MPI.INT, MPI.PROC_NULL, 0).source).isEqualTo(MPI.PROC_NULL);
  }

  @MpiTest(ranks = 3)
  void rowsTravelAsObjectsAndAProbeCountsThem() {
    double[][] rows = {{1}, {2, 2}, {3}};
    if (rank == 2) {
      world.Send(rows, 1, 2, MPI.OBJECT, 0, 4);
    } else if (rank == 0) {
      assertThat(world.Probe(MPI.ANY_SOURCE, 4).Get_count(MPI.OBJECT)).isEqualTo(2);
      assertThat(world.Iprobe(2, 4).Get_count(MPI.OBJECT)).isEqualTo(2);
      Status status = world.Recv(rows, 0, 3, MPI.OBJECT, MPI.ANY_SOURCE, MPI.ANY_TAG);
      assertThat(rows).isDeepEqualTo(new double[][] {{2, 2}, {3}, {3}});
      assertThat(new int[] {status.source, status.tag, status.Get_count(MPI.OBJECT)})
          .containsExactly(2, 4, 2);
    }
    world.Barrier();
  }

  @MpiTest(ranks = 3, timeoutSeconds = 20)
  void objectsInNonBlockingCallsMayBeLongAndDeep() {
    Link[] chain = {new Link()};
    if (rank == 0) {
      String[] text = new String[1];
      Request[] requests = {
        MPI.REQUEST_NULL,
        world.Irecv(text, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, 1),
        world.Irecv(chain, 0, 1, MPI.OBJECT, 2, 2),
        world.Irecv(new int[1], 0, 1, MPI.INT, 1, 3)
      };
      world.Barrier();
      int first = Request.Waitany(requests).index;
      assertThat(requests[first].Is_null()).isTrue();
      assertThat(first + Request.Waitsome(requests)[0].index).isEqualTo(3);
      assertThat(text[0]).hasSize(1 << 20);
      assertThat(chain[0].next.next).isNotNull();
      assertThat(Request.Testall(requests)).isNull();
      requests[3].Cancel();
      assertThat(Request.Waitall(requests)[3].Test_cancelled()).isTrue();
      assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
      return;
    }
    for (int i = 0; i < 300; i++) {
      Link link = new Link();
      link.next = chain[0];
      chain[0] = link;
    }
    Object[] sent = rank == 1 ? new String[] {"x".repeat(1 << 20)} : chain;
    world.Issend(sent, 0, 1, MPI.OBJECT, 0, rank).Wait();
    world.Barrier();
  }

  @MpiTest(ranks = 3)
  void derivedTypesCountElements() {
    Datatype column = Datatype.Vector(3, 1, 2, MPI.INT);
    Datatype narrow =
        Datatype.Struct(new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {column, MPI.UB});
    assertThat(new int[] {column.Extent(), column.Size(), narrow.Extent(), narrow.Ub()})
        .containsExactly(5, 3, 1, 1);
    int[] grid = {0, 1, 2, 3, 4, 5};
    int[] flat = new int[6];
    world.Sendrecv(grid, 0, 2, narrow, rank, 0, flat, 0, 6, MPI.INT, rank, 0);
    assertThat(flat).containsExactly(0, 2, 4, 1, 3, 5);
    Status status =
        world.Sendrecv(new int[] {8, 9}, 0, 2, MPI.INT, rank, 0, grid, 1, 1, column, rank, 0);
    assertThat(grid).containsExactly(0, 8, 2, 9, 4, 5);
    assertThat(status.Get_count(column)).isEqualTo(MPI.UNDEFINED);

    String[] words = {"a", "b", "c"};
    Datatype backwards = Datatype.Hindexed(new int[] {1, 1}, new int[] {2, 0}, MPI.OBJECT);
    world.Sendrecv(words, 0, 1, backwards, rank, 0, words, 0, 2, MPI.OBJECT, rank, 0);
    assertThat(words).containsExactly("c", "a", "c");
  }

  @MpiTest(ranks = 3)
  void aReceiveOfEmptyItemsCountsAsManyAsItAskedFor() {
    Datatype empty = Datatype.Struct(new int[0], new int[0], new Datatype[0]);
    int[] untouched = {7};
    world.Send(new int[1], 0, 100, empty, rank, 0);
    world.Send(new int[1], 0, 100, empty, rank, 0);
    Status blocking = world.Recv(untouched, 0, 100, empty, rank, 0);
    assertThat(blocking.Get_count(empty)).isEqualTo(100);
    assertThat(blocking.Get_elements(empty)).isEqualTo(MPI.UNDEFINED);
    assertThat(world.Irecv(untouched, 0, 5, empty, rank, 0).Wait().Get_count(empty)).isEqualTo(5);
    assertThat(untouched).containsExactly(7);
  }

  @MpiTest(ranks = 3)
  void packingTakesABufferOrAnArray() {
    Buffer buffer = new Buffer(BufferFactory.create(8), MPI.SEND_OVERHEAD, 8);
    byte[] bytes = new byte[world.Pack_size(2, MPI.DOUBLE)];
    if (rank == 0) {
      int position = world.Pack(new String[] {"word"}, 0, 1, MPI.OBJECT, buffer, 0);
      world.Pack(new short[] {1, 2, 3}, 1, 2, MPI.SHORT, buffer, position);
      world.Pack(new double[] {0.5, 2}, 0, 2, MPI.DOUBLE, bytes, 0);
    }
    world.Bcast(buffer, 0, 1, MPI.PACKED, 0);
    world.Bcast(bytes, 0, bytes.length, MPI.PACKED, 0);
    String[] word = new String[1];
    short[] shorts = new short[2];
    double[] doubles = new double[1];
    world.Unpack(buffer, world.Unpack(buffer, 0, word, 0, 1, MPI.OBJECT), shorts, 0, 2, MPI.SHORT);
    assertThat(world.Unpack(bytes, 8, doubles, 0, 1, MPI.DOUBLE)).isEqualTo(16);
    assertThat(word[0] + Arrays.toString(shorts) + doubles[0]).isEqualTo("word[2, 3]2.0");
  }

  @MpiTest(ranks = 3, timeoutSeconds = 20)
  void anotherThreadMaySendDuringACollective() {
    CompletableFuture<?> other = CompletableFuture.completedFuture(null);
    if (rank == 0) {
      other =
          CompletableFuture.runAsync(
              () -> world.Send(new int[1], 0, 1, MPI.INT, 1, 0),
              CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS));
    } else if (rank == 1) {
      assertThat(world.Recv(new int[1], 0, 1, MPI.INT, 0, 0).count).isOne();
    }
    world.Barrier();
    other.join();
  }
}
