package io.gangway.compat.verify;

import static io.gangway.compat.verify.Messages.ints;
import static io.gangway.compat.verify.Mistaken.Family.CALL_ORDERING;
import static io.gangway.compat.verify.Mistaken.Family.INVALID_PARAMETER;
import static io.gangway.compat.verify.Mistaken.Family.PARAMETER_MATCHING;
import static io.gangway.compat.verify.Mistaken.Result.IMPOSSIBLE;

import io.gangway.Blocks;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Op;

/** Mistakes in collectives. */
final class Collectives {
  private Collectives() {}

  @Mistaken(
      family = INVALID_PARAMETER,
      value = "A reduction that is not defined on its type",
      result = IMPOSSIBLE)
  static void undefinedReduction(Communicator world, boolean wrong) {
    world.allReduce(Data.of(new boolean[1]), wrong ? Op.SUM : Op.LOGICAL_AND);
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "Collectives in different orders",
      says = {"collective mismatch", "rank 0 calls MPI_Bcast with root 0", "MPI_Allreduce"})
  static void otherOrder(Communicator world, boolean wrong) {
    if (wrong && world.rank() == 0) {
      world.broadcast(ints(1), 0); // *
      System.out.println("went on");
    }
    world.allReduce(ints(1), Op.SUM); // *
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "Collectives of two communicators in different orders",
      says = {"deadlock", "to call MPI_Barrier"})
  static void crossedCommunicators(Communicator world, boolean wrong) {
    try (Communicator twin = world.split(0, -world.rank())) {
      if (wrong && world.rank() == 1) {
        twin.barrier(); // *
      }
      world.barrier(); // *
    }
  }

  @Mistaken(
      family = CALL_ORDERING,
      value = "A collective that only some ranks call",
      says = {"never call", "rank 0 waits in MPI_Allreduce"})
  static void rootOnly(Communicator world, boolean wrong) {
    if (!wrong || world.rank() == 0) {
      world.allReduce(1, Op.SUM); // *
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A collective with different roots",
      says = {"collective mismatch", "with root 0", "with root 2"})
  static void otherRoot(Communicator world, boolean wrong) {
    world.broadcastAsync(ints(1), wrong && world.rank() == 2 ? 2 : 0).await(); // *
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A collective with different reductions",
      says = {"collective mismatch", "MPI_SUM", "MPI_MAX"})
  static void otherReduction(Communicator world, boolean wrong) {
    world.allReduce(1, wrong && world.rank() == 1 ? Op.MAX : Op.SUM); // *
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A collective with different types",
      says = {"collective mismatch", "on 1 long", "on 1 double"})
  static void otherOverload(Communicator world, boolean wrong) {
    if (wrong && world.rank() == 1) {
      world.allReduce(1.5, Op.SUM); // *
    } else {
      world.allReduce(1L, Op.SUM); // *
    }
  }

  @Mistaken(
      family = PARAMETER_MATCHING,
      value = "A part that its receiver does not expect",
      says = {"sends 1 int to rank 0", "expects 2 int from rank 2"})
  static void otherPart(Communicator world, boolean wrong) {
    Data part = ints(world.rank() == 2 && !wrong ? 2 : 1);
    world.gather(part, ints(4), Blocks.of(1, 1, 2), 0); // *
  }
}
