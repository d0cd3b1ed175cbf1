package io.gangway.compat.verify;

import static io.gangway.compat.verify.Messages.ints;
import static io.gangway.compat.verify.Mistaken.Family.LOCAL_CONCURRENCY;
import static io.gangway.compat.verify.Mistaken.Result.MISSED;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Op;
import io.gangway.Request;
import java.nio.IntBuffer;

/** Mistakes with one rank's own memory. */
final class Memory {
  private Memory() {}

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "A buffer that changes while a send is in flight",
      says = {"buffer changed", "rank 1 sends 100000 int in MPI_Isend"})
  static void changedInFlight(Communicator world, boolean wrong) {
    IntBuffer buffer = Buffers.ints(100_001);
    if (world.rank() == 1) {
      Request send = world.sendAsync(Data.of(buffer).slice(0, 100_000), 0, 0); // *
      buffer.put(wrong ? 99_999 : 100_000, 1);
      send.await(); // *
    } else if (world.rank() == 0) {
      world.receive(Data.of(buffer), 1, 0);
    }
  }

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "The same for an array in an asynchronous collective",
      says = {"buffer changed", "MPI_Iallreduce"})
  static void changedInCollective(Communicator world, boolean wrong) {
    int[] input = new int[4];
    Request sum = world.allReduceAsync(Data.of(input), ints(4), Op.SUM); // *
    input[3] = wrong ? 1 : 0;
    Request.awaitAll(sum); // *
  }

  /** In the right form the two are columns of a grid, whose elements alternate. */
  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "Two open receives that overlap",
      says = "overlapping buffers")
  static void twoReceives(Communicator world, boolean wrong) {
    int[] grid = new int[12];
    if (world.rank() == 0) {
      world.send(ints(3), 1, 0);
      world.send(ints(3), 1, 1);
    } else if (world.rank() == 1) {
      Data column = Data.of(grid).strided(0, 3, 1, 4);
      Data other = Data.of(grid).strided(wrong ? 2 : 1, 3, 1, wrong ? 3 : 4);
      Request first = world.receiveAsync(column, 0, 0); // *
      Request second = world.receiveAsync(other, 0, 1); // *
      Request.awaitAll(first, second);
    }
  }

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "A receive that overlaps an open send",
      says = "overlapping buffers")
  static void receiveOverSend(Communicator world, boolean wrong) {
    IntBuffer buffer = Buffers.ints(4);
    Data in = Data.of(buffer.slice(wrong ? 1 : 2, 2));
    Request send = world.sendAsync(Data.of(buffer).slice(0, 2), (world.rank() + 1) % 3, 0); // *
    world.receive(in, (world.rank() + 2) % 3, 0); // *
    send.await();
  }

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "A `Data` whose array has since got another row",
      says = {"row was replaced", "another row 1"})
  static void replacedRow(Communicator world, boolean wrong) {
    double[][] grid = new double[2][2];
    Data stale = Data.of(grid);
    grid[1] = new double[] {1, 1};
    world.allReduce(wrong ? stale : Data.of(grid), Op.SUM); // *
  }

  @Mistaken(
      family = LOCAL_CONCURRENCY,
      value = "Reading or writing the buffer of an open receive",
      result = MISSED)
  static void earlyRead(Communicator world, boolean wrong) {
    int[] room = new int[1];
    Request receive = world.receiveAsync(Data.of(room), world.rank(), 0);
    world.send(Data.of(new int[] {wrong ? room[0] : 0}), world.rank(), 0);
    receive.await();
  }
}
