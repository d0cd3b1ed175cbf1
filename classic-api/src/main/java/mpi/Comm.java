package mpi;

import io.gangway.Communicator;
import io.gangway.Duplication;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.SendMode;
import java.nio.Buffer;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that communicate: {@code MPI_Comm}.
 *
 * <p>A buffer is an array of primitives or a {@link Buffer}, and its items start at index 0
 * whatever its position; {@code MPI.slice} gives offsets. Calls that return a request need direct
 * buffers.
 */
public class Comm implements Freeable, Cloneable {

  /** For {@link Intracomm#splitType}: ranks that can share memory. */
  public static final int TYPE_SHARED = 0;

  final Guard guard;

  private final AttributeTable attributes;
  private @Nullable Supplier<Communicator> source;
  private @Nullable Communicator communicator;
  private @Nullable Request request;

  /**
   * The source is asked on first use, since MPI or a duplication may not be ready yet. Without one,
   * this is {@code MPI_COMM_NULL}.
   */
  @SuppressWarnings("this-escape") // The table calls back only when it is used.
  Comm(Guard guard, @Nullable Supplier<Communicator> source) {
    this.guard = guard;
    this.source = source;
    attributes = new AttributeTable(AttributeTable.Kind.COMMUNICATOR, guard, this::live);
  }

  /**
   * Returns the {@code Comm} of a communicator of Gangway's API: an {@link Intercomm}, {@link
   * CartComm}, {@link GraphComm} or {@link Intracomm}, and the same object each time. A new one
   * takes the world's error handler. Freeing either frees both.
   */
  public static Comm of(Communicator communicator) {
    return Wrappers.of(communicator);
  }

  /**
   * Returns the communicator of Gangway's API behind this one. Its errors are thrown whatever the
   * error handler here.
   */
  public final Communicator toCommunicator() {
    return Wrappers.unwrap(this);
  }

  /** Does what {@link #dup} does. */
  @Override
  public Comm clone() {
    return Copies.unchecked(this::dup);
  }

  /**
   * Returns a communicator with the same ranks, topology and attributes, whose messages are
   * separate: {@code MPI_Comm_dup}.
   */
  public Comm dup() throws MPIException {
    Communicator made = query(Communicator::duplicate);
    return copy(() -> made);
  }

  /**
   * Starts {@link #dup}; complete the result's {@link #getRequest} before using it: {@code
   * MPI_Comm_idup}.
   */
  public Comm iDup() throws MPIException {
    Duplication started = query(Communicator::duplicateAsync);
    Comm copy = copy(() -> Waits.uninterrupted(started::communicator));
    copy.request = new Request(guard, started);
    return copy;
  }

  /** Does what {@link #dup} does, with other hints: {@code MPI_Comm_dup_with_info}. */
  public Comm dupWithInfo(Info info) throws MPIException {
    Communicator made = query(c -> c.duplicate(Info.hints(info)));
    return copy(() -> made);
  }

  /** Returns the request of the {@link #iDup} that made this communicator, or null. */
  public final @Nullable Request getRequest() {
    return request;
  }

  /** Returns the number of ranks in the local group: {@code MPI_Comm_size}. */
  public final int getSize() throws MPIException {
    return query(c -> c).size();
  }

  /** Returns this process's rank: {@code MPI_Comm_rank}. */
  public final int getRank() throws MPIException {
    return query(c -> c).rank();
  }

  /**
   * Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}:
   * {@code MPI_Comm_compare}.
   */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    return Codes.similarity(comm1.query(c -> c.compare(comm2.live())));
  }

  /** Frees the communicator; operations under way still finish: {@code MPI_Comm_free}. */
  @Override
  public final void free() throws MPIException {
    end(Communicator::close);
  }

  /** Tells whether this is {@code MPI_COMM_NULL}. */
  public final boolean isNull() {
    return source == null;
  }

  /** Gives the library hints: {@code MPI_Comm_set_info}. */
  public final void setInfo(Info info) throws MPIException {
    run(c -> c.setHints(Info.hints(info)));
  }

  /** Returns the hints in use: {@code MPI_Comm_get_info}. */
  public final Info getInfo() throws MPIException {
    return Info.of(query(Communicator::hints));
  }

  /**
   * Waits for pending messages, then frees the communicator on all its ranks: {@code
   * MPI_Comm_disconnect}.
   */
  public final void disconnect() throws MPIException {
    end(c -> Waits.runUninterrupted(c::disconnect));
  }

  /** Returns the local group: {@code MPI_Comm_group}. */
  public final Group getGroup() throws MPIException {
    return Group.of(query(Communicator::group));
  }

  /** Tells whether this joins two groups: {@code MPI_Comm_test_inter}. */
  public final boolean isInter() throws MPIException {
    return query(Communicator::isInter);
  }

  /**
   * Joins the group of {@code localComm} to another; the two leaders talk through this
   * communicator: {@code MPI_Intercomm_create}.
   */
  public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return localComm.derive(
        Intercomm::new, c -> Topologies.join(c, localLeader, this, remoteLeader, tag));
  }

  /** Sends a message: {@code MPI_Send}. */
  public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(this, SendMode.STANDARD, buf, count, type, dest, tag);
  }

  /** Starts {@link #send}: {@code MPI_Isend}. */
  public final Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.startSend(this, SendMode.STANDARD, buf, count, type, dest, tag);
  }

  /** Starts {@link #send} from an array of primitives, as in MVAPICH2-J: {@code MPI_Isend}. */
  public final Request iSend(Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.startSend(this, SendMode.STANDARD, buf, count, type, dest, tag);
  }

  /** Prepares {@link #send} for many starts: {@code MPI_Send_init}. */
  public final Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.prepareSend(this, SendMode.STANDARD, buf, count, type, dest, tag);
  }

  /** Sends a message through the attached buffer: {@code MPI_Bsend}. */
  public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(this, SendMode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Starts {@link #bSend}: {@code MPI_Ibsend}. */
  public final Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.startSend(this, SendMode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Prepares {@link #bSend} for many starts: {@code MPI_Bsend_init}. */
  public final Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.prepareSend(this, SendMode.BUFFERED, buf, count, type, dest, tag);
  }

  /** Sends a message that completes once its receive has begun: {@code MPI_Ssend}. */
  public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(this, SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Starts {@link #sSend}: {@code MPI_Issend}. */
  public final Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.startSend(this, SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Prepares {@link #sSend} for many starts: {@code MPI_Ssend_init}. */
  public final Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.prepareSend(this, SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
  }

  /** Sends a message whose receive is already posted: {@code MPI_Rsend}. */
  public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    PointToPoint.send(this, SendMode.READY, buf, count, type, dest, tag);
  }

  /** Starts {@link #rSend}: {@code MPI_Irsend}. */
  public final Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.startSend(this, SendMode.READY, buf, count, type, dest, tag);
  }

  /** Prepares {@link #rSend} for many starts: {@code MPI_Rsend_init}. */
  public final Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag)
      throws MPIException {
    return PointToPoint.prepareSend(this, SendMode.READY, buf, count, type, dest, tag);
  }

  /**
   * Waits for a message of at most {@code count} items; the rest of the buffer stays as it is:
   * {@code MPI_Recv}.
   */
  public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return PointToPoint.receive(this, buf, count, type, source, tag);
  }

  /** Starts {@link #recv}: {@code MPI_Irecv}. */
  public final Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return PointToPoint.startReceive(this, buf, count, type, source, tag);
  }

  /**
   * Starts {@link #recv} into an array of primitives, as in MVAPICH2-J: {@code MPI_Irecv}. The
   * array holds the message once the request has completed.
   */
  public final Request iRecv(Object buf, int count, Datatype type, int source, int tag)
      throws MPIException {
    return PointToPoint.startReceive(this, buf, count, type, source, tag);
  }

  /** Prepares {@link #recv} for many starts: {@code MPI_Recv_init}. */
  public final Prequest recvInit(
      @Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
    return PointToPoint.prepareReceive(this, buf, count, type, source, tag);
  }

  /** Sends one message while it receives another: {@code MPI_Sendrecv}. */
  public final Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return PointToPoint.exchange(
        this,
        new Items(sendbuf, sendcount, sendtype),
        dest,
        sendtag,
        new Items(recvbuf, recvcount, recvtype),
        source,
        recvtag);
  }

  /** Sends a buffer's items and receives others in their place: {@code MPI_Sendrecv_replace}. */
  public final Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  /**
   * Writes items into {@code outbuf} from {@code position}, and returns the position after them:
   * {@code MPI_Pack}.
   */
  public final int pack(
      @Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
      throws MPIException {
    return query(c -> Packing.pack(c, new Items(inbuf, incount, type), outbuf, position));
  }

  /**
   * Reads items from {@code inbuf} at {@code position}, and returns the position after them: {@code
   * MPI_Unpack}.
   */
  public final int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
      throws MPIException {
    return query(c -> Packing.unpack(c, inbuf, position, new Items(outbuf, outcount, type)));
  }

  /** Returns the most bytes that {@link #pack} needs: {@code MPI_Pack_size}. */
  public final int packSize(int incount, Datatype type) throws MPIException {
    return query(c -> Packing.size(c, incount, type));
  }

  /** Describes a message that has come, or returns null: {@code MPI_Iprobe}. */
  public final @Nullable Status iProbe(int source, int tag) throws MPIException {
    return PointToPoint.tryProbe(this, source, tag);
  }

  /** Waits for a message and describes it without receiving it: {@code MPI_Probe}. */
  public final Status probe(int source, int tag) throws MPIException {
    return PointToPoint.probe(this, source, tag);
  }

  /** Makes a key for attributes of communicators: {@code MPI_Comm_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return AttributeTable.Kind.COMMUNICATOR.createKey();
  }

  /** Frees a key: {@code MPI_Comm_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    AttributeTable.Kind.COMMUNICATOR.freeKey(keyval);
  }

  /** Stores a copy of a serialisable value, which duplicates inherit: {@code MPI_Comm_set_attr}. */
  public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
    attributes.set(keyval, value);
  }

  /**
   * Returns a copy of an attribute's value, or null; keys such as {@link MPI#TAG_UB} describe the
   * job: {@code MPI_Comm_get_attr}.
   */
  public final @Nullable Object getAttr(int keyval) throws MPIException {
    return AttributeTable.describesJob(keyval)
        ? query(c -> Optional.ofNullable(AttributeTable.ofJob(c, keyval))).orElse(null)
        : attributes.get(keyval);
  }

  /** Removes an attribute: {@code MPI_Comm_delete_attr}. */
  public final void deleteAttr(int keyval) throws MPIException {
    attributes.delete(keyval);
  }

  /**
   * Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}:
   * {@code MPI_Topo_test}.
   */
  public final int getTopology() throws MPIException {
    return query(Topologies::kind);
  }

  /** Ends the whole job with this exit status: {@code MPI_Abort}. */
  public final void abort(int errorcode) throws MPIException {
    guard.run(() -> Job.get().abort(errorcode));
  }

  /** Chooses whether errors end the job or are thrown: {@code MPI_Comm_set_errhandler}. */
  public final void setErrhandler(Errhandler errhandler) throws MPIException {
    run(unused -> guard.setHandler(errhandler));
  }

  /** Returns the error handler: {@code MPI_Comm_get_errhandler}. */
  public final Errhandler getErrhandler() throws MPIException {
    return query(unused -> guard.handler());
  }

  /**
   * Ends the job with this code if errors are fatal, and otherwise does nothing: {@code
   * MPI_Comm_call_errhandler}.
   */
  public void callErrhandler(int errorCode) throws MPIException {
    run(unused -> guard.callHandler(errorCode));
  }

  /** Waits until every rank has called it: {@code MPI_Barrier}. */
  public final void barrier() throws MPIException {
    run(Communicator::barrier);
  }

  /** Starts {@link #barrier}: {@code MPI_Ibarrier}. */
  public final Request iBarrier() throws MPIException {
    return start(Communicator::barrierAsync);
  }

  /** Copies the root's items to every rank: {@code MPI_Bcast}. */
  public final void bcast(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    run(c -> Rooted.broadcast(Form.BLOCKING, c, new Items(buf, count, type), root));
  }

  /** Starts the same as the blocking {@code bcast} with these arguments: {@code MPI_Ibcast}. */
  public final Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return start(c -> Rooted.broadcast(Form.ASYNC, c, Items.direct(buf, count, type), root));
  }

  /** Collects every rank's items at the root: {@code MPI_Gather}. */
  public final void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        c ->
            Rooted.gather(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype),
                root));
  }

  /** Starts the same as the blocking {@code gather} with these arguments: {@code MPI_Igather}. */
  public final Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        c ->
            Rooted.gather(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype),
                root));
  }

  /** Collects every rank's items at the root, whose own are in place: {@code MPI_Gather}. */
  public final void gather(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    run(c -> Rooted.gather(Form.BLOCKING, c, new Items(buf, count, type), root));
  }

  /** Starts the same as the blocking {@code gather} with these arguments: {@code MPI_Igather}. */
  public final Request iGather(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return start(c -> Rooted.gather(Form.ASYNC, c, Items.direct(buf, count, type), root));
  }

  /** Collects blocks of different sizes at the root: {@code MPI_Gatherv}. */
  public final void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        c ->
            Rooted.gatherBlocks(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Spread(recvbuf, recvcounts, recvdispls, recvtype),
                root));
  }

  /** Starts the same as the blocking {@code gatherv} with these arguments: {@code MPI_Igatherv}. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        c ->
            Rooted.gatherBlocks(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype),
                root));
  }

  /** The root's call to collect blocks, with its own in place: {@code MPI_Gatherv}. */
  public final void gatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
      throws MPIException {
    run(
        c ->
            Rooted.gatherBlocks(
                Form.BLOCKING,
                c,
                null,
                new Spread(recvbuf, recvcounts, recvdispls, recvtype),
                root));
  }

  /** Starts the same as the blocking {@code gatherv} with these arguments: {@code MPI_Igatherv}. */
  public final Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
      throws MPIException {
    return start(
        c ->
            Rooted.gatherBlocks(
                Form.ASYNC,
                c,
                null,
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype),
                root));
  }

  /** Another rank's call to give its block to the root: {@code MPI_Gatherv}. */
  public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
      throws MPIException {
    run(
        c ->
            Rooted.gatherBlocks(
                Form.BLOCKING, c, new Items(sendbuf, sendcount, sendtype), null, root));
  }

  /** Starts the same as the blocking {@code gatherv} with these arguments: {@code MPI_Igatherv}. */
  public final Request iGatherv(
      @Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
    return start(
        c ->
            Rooted.gatherBlocks(
                Form.ASYNC, c, Items.direct(sendbuf, sendcount, sendtype), null, root));
  }

  /** Deals the root's items out to the ranks: {@code MPI_Scatter}. */
  public final void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        c ->
            Rooted.scatter(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype),
                root));
  }

  /** Starts the same as the blocking {@code scatter} with these arguments: {@code MPI_Iscatter}. */
  public final Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        c ->
            Rooted.scatter(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype),
                root));
  }

  /** Deals the root's items out, leaving its own in place: {@code MPI_Scatter}. */
  public final void scatter(@Nullable Object buf, int count, Datatype type, int root)
      throws MPIException {
    run(c -> Rooted.scatter(Form.BLOCKING, c, new Items(buf, count, type), root));
  }

  /** Starts the same as the blocking {@code scatter} with these arguments: {@code MPI_Iscatter}. */
  public final Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root)
      throws MPIException {
    return start(c -> Rooted.scatter(Form.ASYNC, c, Items.direct(buf, count, type), root));
  }

  /** Deals out blocks of different sizes: {@code MPI_Scatterv}. */
  public final void scatterv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    run(
        c ->
            Rooted.scatterBlocks(
                Form.BLOCKING,
                c,
                new Spread(sendbuf, sendcounts, senddispls, sendtype),
                new Items(recvbuf, recvcount, recvtype),
                root));
  }

  /**
   * Starts the same as the blocking {@code scatterv} with these arguments: {@code MPI_Iscatterv}.
   */
  public final Request iScatterv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return start(
        c ->
            Rooted.scatterBlocks(
                Form.ASYNC,
                c,
                Spread.direct(sendbuf, sendcounts, senddispls, sendtype),
                Items.direct(recvbuf, recvcount, recvtype),
                root));
  }

  /** The root's call to deal out blocks, leaving its own in place: {@code MPI_Scatterv}. */
  public final void scatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
      throws MPIException {
    run(
        c ->
            Rooted.scatterBlocks(
                Form.BLOCKING,
                c,
                new Spread(sendbuf, sendcounts, senddispls, sendtype),
                null,
                root));
  }

  /**
   * Starts the same as the blocking {@code scatterv} with these arguments: {@code MPI_Iscatterv}.
   */
  public final Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
      throws MPIException {
    return start(
        c ->
            Rooted.scatterBlocks(
                Form.ASYNC,
                c,
                Spread.direct(sendbuf, sendcounts, senddispls, sendtype),
                null,
                root));
  }

  /** Another rank's call to get its block from the root: {@code MPI_Scatterv}. */
  public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
      throws MPIException {
    run(
        c ->
            Rooted.scatterBlocks(
                Form.BLOCKING, c, null, new Items(recvbuf, recvcount, recvtype), root));
  }

  /**
   * Starts the same as the blocking {@code scatterv} with these arguments: {@code MPI_Iscatterv}.
   */
  public final Request iScatterv(
      @Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
    return start(
        c ->
            Rooted.scatterBlocks(
                Form.ASYNC, c, null, Items.direct(recvbuf, recvcount, recvtype), root));
  }

  /** Collects every rank's items on every rank: {@code MPI_Allgather}. */
  public final void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.allGather(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code allGather} with these arguments: {@code MPI_Iallgather}.
   */
  public final Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.allGather(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype)));
  }

  /** Collects every rank's items on every rank, in place: {@code MPI_Allgather}. */
  public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
    run(c -> Exchanges.allGather(Form.BLOCKING, c, new Items(buf, count, type)));
  }

  /**
   * Starts the same as the blocking {@code allGather} with these arguments: {@code MPI_Iallgather}.
   */
  public final Request iAllGather(@Nullable Buffer buf, int count, Datatype type)
      throws MPIException {
    return start(c -> Exchanges.allGather(Form.ASYNC, c, Items.direct(buf, count, type)));
  }

  /** Collects blocks of different sizes on every rank: {@code MPI_Allgatherv}. */
  public final void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.allGather(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Spread(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code allGatherv} with these arguments: {@code
   * MPI_Iallgatherv}.
   */
  public final Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.allGather(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /** Collects blocks of different sizes on every rank, in place: {@code MPI_Allgatherv}. */
  public final void allGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.allGather(
                Form.BLOCKING, c, new Spread(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code allGatherv} with these arguments: {@code
   * MPI_Iallgatherv}.
   */
  public final Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.allGather(
                Form.ASYNC, c, Spread.direct(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /** Exchanges an equal block with every rank: {@code MPI_Alltoall}. */
  public final void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.allToAll(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code allToAll} with these arguments: {@code MPI_Ialltoall}.
   */
  public final Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.allToAll(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype)));
  }

  /** Exchanges a block of its own size with every rank: {@code MPI_Alltoallv}. */
  public final void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.allToAll(
                Form.BLOCKING,
                c,
                new Spread(sendbuf, sendcounts, senddispls, sendtype),
                new Spread(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code allToAllv} with these arguments: {@code MPI_Ialltoallv}.
   */
  public final Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.allToAll(
                Form.ASYNC,
                c,
                Spread.direct(sendbuf, sendcounts, senddispls, sendtype),
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /** Does the same as the form that also takes arrays: {@code MPI_Alltoallw}. */
  public final void allToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    allToAllw(
        (Object) sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  /**
   * Exchanges a block of its own type with every rank, at displacements in bytes: {@code
   * MPI_Alltoallw}.
   */
  public final void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    run(
        c ->
            Exchanges.allToAll(
                Form.BLOCKING,
                c,
                Exchanges.parts(c, sendbuf, sendcounts, senddispls, sendtypes),
                Exchanges.parts(c, recvbuf, recvcounts, recvdispls, recvtypes)));
  }

  /**
   * Starts the same as the blocking {@code allToAllw} with these arguments: {@code MPI_Ialltoallw}.
   */
  public final Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return start(
        c ->
            Exchanges.allToAll(
                Form.ASYNC,
                c,
                Exchanges.parts(c, Memory.direct(sendbuf), sendcounts, senddispls, sendtypes),
                Exchanges.parts(c, Memory.direct(recvbuf), recvcounts, recvdispls, recvtypes)));
  }

  /** Collects the items of each neighbour: {@code MPI_Neighbor_allgather}. */
  public final void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.neighborAllGather(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code neighborAllGather} with these arguments: {@code
   * MPI_Ineighbor_allgather}.
   */
  public final Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.neighborAllGather(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype)));
  }

  /** Collects a block of its own size from each neighbour: {@code MPI_Neighbor_allgatherv}. */
  public final void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.neighborAllGather(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Spread(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code neighborAllGatherv} with these arguments: {@code
   * MPI_Ineighbor_allgatherv}.
   */
  public final Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.neighborAllGather(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /** Exchanges an equal block with each neighbour: {@code MPI_Neighbor_alltoall}. */
  public final void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.neighborAllToAll(
                Form.BLOCKING,
                c,
                new Items(sendbuf, sendcount, sendtype),
                new Items(recvbuf, recvcount, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code neighborAllToAll} with these arguments: {@code
   * MPI_Ineighbor_alltoall}.
   */
  public final Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.neighborAllToAll(
                Form.ASYNC,
                c,
                Items.direct(sendbuf, sendcount, sendtype),
                Items.direct(recvbuf, recvcount, recvtype)));
  }

  /** Exchanges a block of its own size with each neighbour: {@code MPI_Neighbor_alltoallv}. */
  public final void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    run(
        c ->
            Exchanges.neighborAllToAll(
                Form.BLOCKING,
                c,
                new Spread(sendbuf, sendcounts, senddispls, sendtype),
                new Spread(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /**
   * Starts the same as the blocking {@code neighborAllToAllv} with these arguments: {@code
   * MPI_Ineighbor_alltoallv}.
   */
  public final Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return start(
        c ->
            Exchanges.neighborAllToAll(
                Form.ASYNC,
                c,
                Spread.direct(sendbuf, sendcounts, senddispls, sendtype),
                Spread.direct(recvbuf, recvcounts, recvdispls, recvtype)));
  }

  /** Combines every rank's items at the root: {@code MPI_Reduce}. */
  public final void reduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).reduce(Form.BLOCKING, c, count, root));
  }

  /** Starts the same as the blocking {@code reduce} with these arguments: {@code MPI_Ireduce}. */
  public final Request iReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return start(
        c -> Reduction.direct(sendbuf, recvbuf, type, op).reduce(Form.ASYNC, c, count, root));
  }

  /** Combines every rank's items at the root, in place: {@code MPI_Reduce}. */
  public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).reduce(Form.BLOCKING, c, count, root));
  }

  /** Starts the same as the blocking {@code reduce} with these arguments: {@code MPI_Ireduce}. */
  public final Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).reduce(Form.ASYNC, c, count, root));
  }

  /** Combines every rank's items on every rank: {@code MPI_Allreduce}. */
  public final void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).allReduce(Form.BLOCKING, c, count));
  }

  /**
   * Starts the same as the blocking {@code allReduce} with these arguments: {@code MPI_Iallreduce}.
   */
  public final Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(sendbuf, recvbuf, type, op).allReduce(Form.ASYNC, c, count));
  }

  /** Combines every rank's items on every rank, in place: {@code MPI_Allreduce}. */
  public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).allReduce(Form.BLOCKING, c, count));
  }

  /**
   * Starts the same as the blocking {@code allReduce} with these arguments: {@code MPI_Iallreduce}.
   */
  public final Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).allReduce(Form.ASYNC, c, count));
  }

  /** Combines the items and deals out blocks of the result: {@code MPI_Reduce_scatter}. */
  public final void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).scatter(Form.BLOCKING, c, counts));
  }

  /**
   * Starts the same as the blocking {@code reduceScatter} with these arguments: {@code
   * MPI_Ireduce_scatter}.
   */
  public final Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(sendbuf, recvbuf, type, op).scatter(Form.ASYNC, c, counts));
  }

  /**
   * Combines the items and deals out blocks of the result, in place: {@code MPI_Reduce_scatter}.
   */
  public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).scatter(Form.BLOCKING, c, counts));
  }

  /**
   * Starts the same as the blocking {@code reduceScatter} with these arguments: {@code
   * MPI_Ireduce_scatter}.
   */
  public final Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).scatter(Form.ASYNC, c, counts));
  }

  /**
   * Combines the items and gives each rank {@code count} of the result: {@code
   * MPI_Reduce_scatter_block}.
   */
  public final void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).scatter(Form.BLOCKING, c, count));
  }

  /**
   * Starts the same as the blocking {@code reduceScatterBlock} with these arguments: {@code
   * MPI_Ireduce_scatter_block}.
   */
  public final Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(sendbuf, recvbuf, type, op).scatter(Form.ASYNC, c, count));
  }

  /**
   * Combines the items and gives each rank {@code count} of the result, in place: {@code
   * MPI_Reduce_scatter_block}.
   */
  public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).scatter(Form.BLOCKING, c, count));
  }

  /**
   * Starts the same as the blocking {@code reduceScatterBlock} with these arguments: {@code
   * MPI_Ireduce_scatter_block}.
   */
  public final Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).scatter(Form.ASYNC, c, count));
  }

  /**
   * Combines the items of {@code inBuf} into {@code inOutBuf}, on this rank alone: {@code
   * MPI_Reduce_local}.
   */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    Guard.WORLD.run(() -> new Reduction(inBuf, inOutBuf, type, op).local(count));
  }

  /** Names the communicator on this rank: {@code MPI_Comm_set_name}. */
  public final void setName(String name) throws MPIException {
    run(c -> c.setName(Codes.objectName(name)));
  }

  /** Returns the communicator's name: {@code MPI_Comm_get_name}. */
  public final String getName() throws MPIException {
    return query(Communicator::name);
  }

  final Communicator live() {
    Communicator known = communicator;
    if (known == null) {
      if (source == null) {
        throw Guard.isNull(ErrorClass.COMMUNICATOR, "The communicator");
      }
      known = source.get();
      communicator = known;
    }
    return known;
  }

  final void run(Consumer<Communicator> call) throws MPIException {
    // Blocking collectives come this way, so it spares the guard's two lambdas.
    Job.requireRunning();
    try {
      call.accept(live());
    } catch (MpiException e) {
      throw guard.raise(e);
    } catch (Guard.UserFailure e) {
      throw e.thrown();
    }
  }

  final <R> R query(Function<Communicator, R> call) throws MPIException {
    return guard.get(() -> call.apply(live()));
  }

  final Request start(Function<Communicator, io.gangway.@Nullable Request> call)
      throws MPIException {
    return guard.get(() -> new Request(guard, call.apply(live())));
  }

  /** The constructor of a subclass. */
  interface Kind<C extends Comm> {
    C make(Guard guard, @Nullable Supplier<Communicator> source);
  }

  /**
   * Wraps a new communicator, which inherits the error handler; an absent one is {@code
   * MPI_COMM_NULL}.
   */
  final <C extends Comm> C derive(Kind<C> kind, Function<Communicator, Optional<Communicator>> how)
      throws MPIException {
    Communicator made = query(how).orElse(null);
    return kind.make(guard.copy(), made == null ? null : () -> made);
  }

  Comm sameKind(Guard handler, @Nullable Supplier<Communicator> origin) {
    return new Comm(handler, origin);
  }

  private Comm copy(Supplier<Communicator> origin) {
    Comm copy = sameKind(guard.copy(), origin);
    attributes.copyTo(copy.attributes);
    return copy;
  }

  private void end(Consumer<Communicator> how) throws MPIException {
    run(how);
    source = null;
    communicator = null;
  }
}
