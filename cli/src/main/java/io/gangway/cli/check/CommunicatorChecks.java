package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.TAG;
import static io.gangway.cli.check.Trial.direct;

import io.gangway.AttributeKey;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Feature;
import io.gangway.Group;
import io.gangway.Neighbors;
import io.gangway.Op;
import io.gangway.Session;
import io.gangway.Similarity;
import java.util.Map;
import java.util.Optional;

/** Communicators, groups, topologies and sessions. */
final class CommunicatorChecks {
  private static final AttributeKey<String> LABEL = AttributeKey.inherited("label");

  private CommunicatorChecks() {}

  static void constructors(Trial t) {
    try (Communicator backwards = t.comm.split(0, -t.rank)) {
      t.expect("the rank after MPI_Comm_split", backwards.rank(), t.size - 1 - t.rank);
      backwards.attributes().set(LABEL, "kept");
      try (Communicator copy = backwards.duplicateAsync().communicator()) {
        t.expect("MPI_Comm_idup", copy.compare(backwards), Similarity.CONGRUENT);
        t.expect("an attribute", copy.attributes().get(LABEL), Optional.of("kept"));
      }
    }
    try (Group all = t.comm.group();
        Group last = all.include(t.size - 1)) {
      t.expectInts("MPI_Group_translate_ranks", last.ranksIn(all), t.size - 1);
      Optional<Communicator> alone = t.comm.create(last);
      t.expect("MPI_Comm_create", alone.isPresent(), t.rank == t.size - 1);
      alone.ifPresent(Communicator::close);
    }
    if (t.size > 1) {
      int side = t.rank % 2;
      try (Communicator half = t.comm.split(side, 0);
          Communicator inter = half.createInter(0, t.comm, 1 - side, TAG);
          Communicator merged = inter.merge(side == 1)) {
        t.expect("a sum between groups", inter.allReduce(1, Op.SUM), t.size - half.size());
        t.expect("MPI_Intercomm_merge", merged.size(), t.size);
      }
    }
  }

  static void topologies(Trial t) {
    try (Communicator ring =
        t.comm.createCartesian(new int[] {t.size}, new boolean[] {true}, false).orElseThrow()) {
      t.expect("MPI_Cart_shift", ring.cartesian().shift(0, 1).destination(), t.next);
      int[] room = new int[2];
      ring.neighborAllToAll(direct(-t.rank - 1, t.rank + 1), Data.of(room));
      t.expectInts("MPI_Neighbor_alltoall", room, t.previous + 1, -t.next - 1);
    }
    try (Communicator graph =
        t.comm.createDistributedGraph(Neighbors.of(t.previous), Neighbors.of(t.next), false)) {
      Data room = direct(0);
      graph.neighborAllGatherAsync(direct(t.rank + 1), room).await();
      t.expectInts("MPI_Ineighbor_allgather", room, t.previous + 1);
    }
  }

  static void sessions(Trial t) throws Check.Skipped {
    t.require(Feature.SESSIONS);
    Session session = Session.open();
    Communicator all =
        session.createCommunicator(session.group(Session.WORLD), "io.gangway.check", Map.of());
    t.expect("a sum in a session", all.allReduce(1, Op.SUM), t.size);
    session.finish();
  }
}
