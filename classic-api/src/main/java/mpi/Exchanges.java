package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Topology;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collectives in which every rank both sends and receives, among all ranks or among neighbours. */
final class Exchanges {
  private Exchanges() {}

  static io.gangway.@Nullable Request allGather(
      Form form, Communicator comm, Items part, Items whole) {
    Data own = part.data();
    Data all = Rooted.all(comm, part, whole);
    return form.call(() -> comm.allGather(own, all), () -> comm.allGatherAsync(own, all));
  }

  static io.gangway.@Nullable Request allGather(Form form, Communicator comm, Items whole) {
    Data all = whole.times(comm.size());
    return form.call(() -> comm.allGather(all), () -> comm.allGatherAsync(all));
  }

  static io.gangway.@Nullable Request allGather(
      Form form, Communicator comm, Items part, Spread whole) {
    Data own = part.data();
    Spread.Layout all = whole.layout(Rooted.peers(comm));
    return form.call(
        () -> comm.allGather(own, all.data(), all.blocks()),
        () -> comm.allGatherAsync(own, all.data(), all.blocks()));
  }

  static io.gangway.@Nullable Request allGather(Form form, Communicator comm, Spread whole) {
    Spread.Layout all = whole.layout(comm.size());
    return form.call(
        () -> comm.allGather(all.data(), all.blocks()),
        () -> comm.allGatherAsync(all.data(), all.blocks()));
  }

  static io.gangway.@Nullable Request allToAll(
      Form form, Communicator comm, Items send, Items receive) {
    Data out = send.times(Rooted.peers(comm));
    Data in = Rooted.all(comm, send, receive);
    return form.call(() -> comm.allToAll(out, in), () -> comm.allToAllAsync(out, in));
  }

  static io.gangway.@Nullable Request allToAll(
      Form form, Communicator comm, Spread send, Spread receive) {
    Spread.Layout out = send.layout(Rooted.peers(comm));
    Spread room =
        comm.isInter() ? receive : receive.receiving(comm.rank(), send.bytes(comm.rank()));
    Spread.Layout in = room.layout(Rooted.peers(comm));
    return form.call(
        () -> comm.allToAll(out.data(), out.blocks(), in.data(), in.blocks()),
        () -> comm.allToAllAsync(out.data(), out.blocks(), in.data(), in.blocks()));
  }

  static io.gangway.@Nullable Request allToAll(
      Form form, Communicator comm, Data[] out, Data[] in) {
    return form.call(() -> comm.allToAll(out, in), () -> comm.allToAllAsync(out, in));
  }

  /** One side of {@code MPI_Alltoallw}. */
  static Data[] parts(
      Communicator comm,
      @Nullable Object buffer,
      int[] counts,
      int[] byteOffsets,
      Datatype[] types) {
    Data[] parts = new Data[Rooted.peers(comm)];
    Spread.requireEntries(
        parts.length, Math.min(counts.length, Math.min(byteOffsets.length, types.length)));
    Arrays.setAll(
        parts,
        i ->
            counts[i] == 0 ? Data.empty() : Memory.at(buffer, byteOffsets[i], counts[i], types[i]));
    return parts;
  }

  static io.gangway.@Nullable Request neighborAllGather(
      Form form, Communicator comm, Items part, Items whole) {
    Data own = part.data();
    Data all = whole.times(topology(comm).sources().size());
    return form.call(
        () -> comm.neighborAllGather(own, all), () -> comm.neighborAllGatherAsync(own, all));
  }

  static io.gangway.@Nullable Request neighborAllGather(
      Form form, Communicator comm, Items part, Spread whole) {
    Data own = part.data();
    Spread.Layout all = whole.layout(topology(comm).sources().size());
    return form.call(
        () -> comm.neighborAllGather(own, all.data(), all.blocks()),
        () -> comm.neighborAllGatherAsync(own, all.data(), all.blocks()));
  }

  static io.gangway.@Nullable Request neighborAllToAll(
      Form form, Communicator comm, Items send, Items receive) {
    Topology topology = topology(comm);
    Data out = send.times(topology.destinations().size());
    Data in = receive.times(topology.sources().size());
    return form.call(
        () -> comm.neighborAllToAll(out, in), () -> comm.neighborAllToAllAsync(out, in));
  }

  static io.gangway.@Nullable Request neighborAllToAll(
      Form form, Communicator comm, Spread send, Spread receive) {
    Topology topology = topology(comm);
    Spread.Layout out = send.layout(topology.destinations().size());
    Spread.Layout in = receive.layout(topology.sources().size());
    return form.call(
        () -> comm.neighborAllToAll(out.data(), out.blocks(), in.data(), in.blocks()),
        () -> comm.neighborAllToAllAsync(out.data(), out.blocks(), in.data(), in.blocks()));
  }

  private static Topology topology(Communicator comm) {
    return comm.topology()
        .orElseThrow(
            () ->
                new MpiException(
                    "A neighbourhood collective", ErrorClass.TOPOLOGY, comm + " has no topology"));
  }
}
