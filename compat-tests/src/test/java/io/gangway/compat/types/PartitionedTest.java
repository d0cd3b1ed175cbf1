package io.gangway.compat.types;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.Mpi;
import io.gangway.PartitionedReceive;
import io.gangway.PartitionedSend;
import io.gangway.Request;
import io.gangway.junit.MpiTest;
import java.util.SplittableRandom;

/** Messages that are filled and sent part by part. */
class PartitionedTest {
  private static final int ITEMS = 24;

  @MpiTest
  void partitionsAreReadWhenReady(Communicator world, Mpi mpi) {
    if (!mpi.library().supports(Feature.PARTITIONED_COMMUNICATION)) {
      assertRefused(
          ErrorClass.UNSUPPORTED_OPERATION,
          "needs MPI 4.0",
          () -> world.partitionedSendInit(Data.empty(), 1, 0, 0));
      return;
    }
    SplittableRandom random = new SplittableRandom(world.rank());
    Datatype gapped = Cells.gappedType();
    for (int tag = 0; tag < 8; tag++) {
      Cells cells =
          tag % 2 == 0
              ? new Cells(random, Datatype.INT, ITEMS)
              : new Cells(random, gapped, ITEMS / 2);
      if (world.rank() == 0) {
        send(world, cells, tag);
      } else {
        receive(world, cells, tag);
      }
    }
  }

  private static void send(Communicator world, Cells cells, int tag) {
    assertRefused(
        ErrorClass.COUNT,
        "5 equal partitions",
        () -> world.partitionedSendInit(cells.data, 5, 1, tag));
    try (PartitionedSend send = world.partitionedSendInit(cells.data, 4, 1, tag)) {
      assertRefused(ErrorClass.REQUEST, "first", () -> send.ready(0));
      for (int start = 1; start <= 2; start++) {
        int factor = start;
        cells.fill(cell -> -1);
        Request sent = send.start();
        cells.fill(cell -> cell * factor);
        send.ready(3, 0);
        assertRefused(ErrorClass.ARGUMENT, "ready already", () -> send.ready(1, 3));
        assertRefused(ErrorClass.ARGUMENT, "no partition 4", () -> send.readyRange(1, 4));
        assertThat(sent.test()).isEmpty();
        send.readyRange(1, 2);
        sent.await();
      }
    }
  }

  private static void receive(Communicator world, Cells cells, int tag) {
    assertRefused(
        ErrorClass.RANK,
        "no rank",
        () -> world.partitionedReceiveInit(cells.data, 2, Communicator.ANY_SOURCE, tag));
    try (PartitionedReceive receive = world.partitionedReceiveInit(cells.data, 2, 0, tag)) {
      for (int start = 1; start <= 2; start++) {
        int factor = start;
        cells.fill(cell -> -1);
        Request received = receive.start();
        while (!receive.hasArrived(1)) {
          Thread.yield();
        }
        cells.verify("second half", cell -> cell < ITEMS / 2 ? Cells.UNDEFINED : cell * factor);
        received.await();
        cells.verify("all", cell -> cell * factor);
      }
    }
  }
}
