package mpi;

import io.gangway.Communicator;
import io.gangway.mpj.Collectives;
import io.gangway.mpj.Items;
import io.gangway.mpj.Parts;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator of one group, with its collectives. */
public class Intracomm extends Comm {
  private final @Nullable Collectives collectives;

  Intracomm(Communicator comm) {
    super(comm);
    collectives = new Collectives(comm);
  }

  private Intracomm(Group others) {
    super(others);
    collectives = null;
  }

  /** The same as {@link Comm#Compare}. */
  public static int Compare(Comm first, Comm second) throws MPIException {
    return Comm.Compare(first, second);
  }

  @Override
  public Object clone() throws MPIException {
    return new Intracomm(duplicate());
  }

  @Override
  void close() {
    run(Collectives::close);
    super.close();
  }

  /** Puts the ranks of each colour together, in order of their keys. Any colour is one. */
  public Intracomm Split(int color, int key) throws MPIException {
    return new Intracomm(split(color, key));
  }

  final Communicator split(int color, int key) {
    return MPIException.from(() -> channel().comm.split(color & Integer.MAX_VALUE, key));
  }

  /** A communicator of some of these ranks. Others need not call, and get one with no rank. */
  public Intracomm Create(Group members) throws MPIException {
    Communicator made = among(members);
    return made == null ? new Intracomm(members) : new Intracomm(made);
  }

  private @Nullable Communicator among(Group members) {
    if (members.Rank() < 0) {
      return null;
    }
    int[] ranks =
        Group.Translate_ranks(members, IntStream.range(0, members.Size()).toArray(), group);
    Communicator comm = channel().comm;
    try (io.gangway.Group all = comm.group();
        io.gangway.Group some = all.include(ranks)) {
      return comm.createAmong(some, channel().highestTag()).orElseThrow();
    } catch (RuntimeException e) {
      throw MPIException.of(e);
    }
  }

  private @Nullable Communicator amongFirst(int ranks) {
    return among(group.Incl(IntStream.range(0, ranks).toArray()));
  }

  /** A grid of the first ranks, which keep their order. The others get null. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    Communicator made = amongFirst(Cartcomm.cells(dims, periods, Size()));
    return made == null ? null : new Cartcomm(made, dims, periods);
  }

  /** A graph of the first ranks, which keep their order. The others get null. */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    Communicator made = amongFirst(Graphcomm.nodes(index, edges, Size()));
    return made == null ? null : new Graphcomm(made, index, edges);
  }

  private void run(Consumer<Collectives> collective) {
    channel();
    MPIException.around(() -> collective.accept(Objects.requireNonNull(collectives)));
  }

  /** So many items for each rank. */
  private Items all(@Nullable Object buf, int offset, int each, Datatype type) {
    return Items.of(buf, offset, Math.multiplyExact(each, Size()), type.layout);
  }

  /** Waits until all ranks have called it. */
  public void Barrier() throws MPIException {
    run(Collectives::barrier);
  }

  /** Gives every rank the root's items. */
  public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root)
      throws MPIException {
    run(on -> on.broadcast(Items.of(buf, offset, count, datatype.layout), root));
  }

  /** Gives the root each rank's items, in rank order. */
  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        on ->
            on.gather(
                Items.of(sendbuf, sendoffset, sendcount, sendtype.layout),
                on.isRoot(root) ? all(recvbuf, recvoffset, recvcount, recvtype) : null,
                root));
  }

  /** Like {@link #Gather}, with a most and a place for each rank. */
  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        on -> {
          Items part = Items.of(sendbuf, sendoffset, sendcount, sendtype.layout);
          List<Items> parts =
              on.isRoot(root)
                  ? Parts.at(recvbuf, recvoffset, recvcount, rdispls, recvtype.layout, Size(), true)
                  : null;
          on.exchanges.run(
              peer -> peer == root ? part : null, peer -> parts == null ? null : parts.get(peer));
        });
  }

  /** Gives each rank its part of the root's items. */
  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        on ->
            on.scatter(
                on.isRoot(root) ? all(sendbuf, sendoffset, sendcount, sendtype) : null,
                Items.of(recvbuf, recvoffset, recvcount, recvtype.layout),
                root));
  }

  /** Like {@link #Scatter}, with a count and a place for each rank. */
  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        on -> {
          Items part = Items.room(recvbuf, recvoffset, recvcount, recvtype.layout);
          List<Items> parts =
              on.isRoot(root)
                  ? Parts.at(
                      sendbuf, sendoffset, sendcount, sdispls, sendtype.layout, Size(), false)
                  : null;
          on.exchanges.run(
              peer -> parts == null ? null : parts.get(peer), peer -> peer == root ? part : null);
        });
  }

  /** Like {@link #Gather}, to every rank. */
  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        on ->
            on.allGather(
                Items.of(sendbuf, sendoffset, sendcount, sendtype.layout),
                all(recvbuf, recvoffset, recvcount, recvtype)));
  }

  /** Like {@link #Gatherv}, to every rank. */
  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        on -> {
          Items part = Items.of(sendbuf, sendoffset, sendcount, sendtype.layout);
          on.exchanges.run(
              peer -> part,
              Parts.at(recvbuf, recvoffset, recvcount, rdispls, recvtype.layout, Size(), true)
                  ::get);
        });
  }

  /** Gives each rank its part of every rank's items. */
  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        on ->
            on.allToAll(
                all(sendbuf, sendoffset, sendcount, sendtype),
                all(recvbuf, recvoffset, recvcount, recvtype)));
  }

  /** Like {@link #Alltoall}, with counts and places. */
  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcount,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcount,
      int[] rdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        on ->
            on.exchanges.run(
                Parts.at(sendbuf, sendoffset, sendcount, sdispls, sendtype.layout, Size(), false)
                    ::get,
                Parts.at(recvbuf, recvoffset, recvcount, rdispls, recvtype.layout, Size(), true)
                    ::get));
  }

  /** Combines the ranks' items, for the root. */
  public void Reduce(
      Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root)
      throws MPIException {
    run(
        on ->
            on.reduce(
                Items.of(sendbuf, sendoffset, count, datatype.layout),
                on.isRoot(root) ? Items.of(recvbuf, recvoffset, count, datatype.layout) : null,
                op.on(datatype),
                root));
  }

  /** Like {@link #Reduce}, for every rank. */
  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    run(
        on ->
            on.allReduce(
                Items.of(sendbuf, sendoffset, count, datatype.layout),
                Items.of(recvbuf, recvoffset, count, datatype.layout),
                op.on(datatype)));
  }

  /** Combines the items of the ranks up to each. */
  public void Scan(
      Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op)
      throws MPIException {
    run(
        on ->
            on.scan(
                Items.of(sendbuf, sendoffset, count, datatype.layout),
                Items.of(recvbuf, recvoffset, count, datatype.layout),
                op.on(datatype)));
  }

  /** Combines the ranks' items, and gives each rank its part of the result. */
  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op)
      throws MPIException {
    run(
        on -> {
          int[] counts = Arrays.copyOf(recvcounts, Size());
          int count = Arrays.stream(counts).sum();
          Items result = Items.of(recvbuf, recvoffset, counts[Rank()], datatype.layout);
          on.reduceScatter(
              Items.of(sendbuf, sendoffset, count, datatype.layout),
              result,
              counts,
              op.on(datatype));
        });
  }
}
