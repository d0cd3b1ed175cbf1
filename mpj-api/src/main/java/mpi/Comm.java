package mpi;

import io.gangway.Communicator;
import io.gangway.SendMode;
import io.gangway.mpj.Arrival;
import io.gangway.mpj.Channel;
import io.gangway.mpj.Items;
import io.gangway.mpj.Layout;
import io.gangway.mpj.Packing;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;

/** Ranks that can send each other messages. */
public class Comm {
  /** The ranks that messages address. */
  public Group group;

  private final @Nullable Channel channel;
  private final Group local;
  private final int rank;
  private final Map<Integer, Object> attributes = new ConcurrentHashMap<>();
  private boolean freed;

  /** Stands in for a communicator on a rank that is not among the group's. */
  Comm(Group group) {
    this.group = group;
    local = group;
    channel = null;
    rank = MPI.UNDEFINED;
  }

  Comm(Communicator comm) {
    channel = new Channel(comm);
    local = Group.of(comm, false);
    group = comm.isInter() ? Group.of(comm, true) : local;
    rank = comm.rank();
    attributes.putAll(
        Map.of(MPI.TAG_UB, channel.highestTag(), MPI.HOST, MPI.PROC_NULL, MPI.IO, rank));
  }

  final Channel channel() {
    if (channel == null) {
      throw new MPIException("this process is no rank of the communicator");
    }
    return channel;
  }

  /** How many ranks its group has. */
  public int Size() throws MPIException {
    return local.Size();
  }

  /** This process's rank, or {@link MPI#UNDEFINED} if it has none here. */
  public int Rank() throws MPIException {
    return rank;
  }

  /** The group that this process is in. */
  public Group Group() throws MPIException {
    return local;
  }

  /**
   * Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}.
   */
  public static int Compare(Comm first, Comm second) throws MPIException {
    int groups =
        Math.max(
            Group.Compare(first.local, second.local), Group.Compare(first.group, second.group));
    return groups == MPI.IDENT && !first.equals(second) ? MPI.CONGRUENT : groups;
  }

  /** Gives the library its resources back, unless this is the world or self. */
  public void Free() throws MPIException {
    if (!Is_null() && !equals(MPI.COMM_WORLD) && !equals(MPI.COMM_SELF)) {
      freed = true;
      MPIException.around(this::close);
    }
  }

  void close() {
    channel().comm.close();
  }

  /** Whether it has been freed, or this process is no rank of it. */
  public boolean Is_null() {
    return freed || channel == null;
  }

  /** Whether its messages go to another group. */
  public boolean Test_inter() throws MPIException {
    return this instanceof Intercomm;
  }

  /** Joins two groups, whose leaders reach each other through this communicator. */
  public Intercomm Create_intercomm(Comm local, int localLeader, int remoteLeader, int tag)
      throws MPIException {
    return MPIException.from(
        () ->
            new Intercomm(
                local.channel().comm.createInter(localLeader, channel().comm, remoteLeader, tag)));
  }

  /** The value of {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
  public Object Attr_get(int keyval) throws MPIException {
    Object value = attributes.get(keyval);
    if (value == null) {
      throw new MPIException("there is no attribute " + keyval);
    }
    return value;
  }

  /** Removes such a value. */
  public void Attr_delete(int keyval) throws MPIException {
    attributes.remove(keyval);
  }

  /** Returns {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
  public int Topo_test() throws MPIException {
    return MPI.UNDEFINED;
  }

  /** Ends every rank of the job, with this exit status. */
  public void Abort(int errorcode) throws MPIException {
    System.out.flush();
    MPI.job().abort(errorcode);
  }

  /** A communicator of the same ranks, whose messages are its own. Collective. */
  @Override
  public Object clone() throws MPIException {
    return this;
  }

  final Communicator duplicate() {
    return MPIException.from(() -> channel().comm.duplicateAsync().communicator());
  }

  private void send(
      SendMode mode,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag) {
    try {
      channel().send(buf, offset, count, datatype.layout, dest, tag, mode);
    } catch (RuntimeException e) {
      throw MPIException.of(e);
    }
  }

  private Prequest prepare(
      SendMode mode,
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int tag) {
    return new Prequest(
        () ->
            channel()
                .startSend(channel().toSend(buf, offset, count, datatype.layout), dest, tag, mode),
        datatype,
        0);
  }

  private static Request start(Prequest prepared) {
    prepared.Start();
    return prepared;
  }

  /** Sends. Objects, and up to 128 KiB of other data, do not wait for their receive. */
  public void Send(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Send}. */
  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Send_init(buf, offset, count, datatype, dest, tag));
  }

  /** Prepares {@link #Send}. */
  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return prepare(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Sends, and returns once the receive has begun. */
  public void Ssend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send(SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Ssend}. */
  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Ssend_init(buf, offset, count, datatype, dest, tag));
  }

  /** Prepares {@link #Ssend}. */
  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return prepare(SendMode.SYNCHRONOUS, buf, offset, count, datatype, dest, tag);
  }

  /** Sends from a copy, and never waits for the receive. */
  public void Bsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send(SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Bsend}. */
  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Bsend_init(buf, offset, count, datatype, dest, tag));
  }

  /** Prepares {@link #Bsend}. */
  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return prepare(SendMode.BUFFERED, buf, offset, count, datatype, dest, tag);
  }

  /** The same as {@link #Send}. */
  public void Rsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    send(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Starts {@link #Rsend}. */
  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return start(Rsend_init(buf, offset, count, datatype, dest, tag));
  }

  /** Prepares {@link #Rsend}. */
  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
      throws MPIException {
    return prepare(SendMode.STANDARD, buf, offset, count, datatype, dest, tag);
  }

  /** Receives up to so many items. Objects replace the array's elements. */
  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    try {
      Layout layout = datatype.layout;
      // It is made first, while the message is still on its way.
      Status status = new Status();
      return status.describe(
          channel().receive(buf, offset, count, layout, source, tag), layout.size, count);
    } catch (RuntimeException e) {
      throw MPIException.of(e);
    }
  }

  /** Starts {@link #Recv}. */
  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return start(Recv_init(buf, offset, count, datatype, source, tag));
  }

  /** Prepares {@link #Recv}. */
  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
      throws MPIException {
    return new Prequest(
        () ->
            channel()
                .startReceive(
                    channel().toReceive(buf, offset, count, datatype.layout), source, tag),
        datatype,
        count);
  }

  /** Sends and receives at once. */
  public Status Sendrecv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag)
      throws MPIException {
    return MPIException.from(
        () -> {
          Items out = channel().toSend(sendbuf, sendoffset, sendcount, sendtype.layout);
          Items in = channel().toReceive(recvbuf, recvoffset, recvcount, recvtype.layout);
          return new Status()
              .describe(
                  channel().exchange(out, dest, sendtag, in, source, recvtag),
                  recvtype.layout.size,
                  recvcount);
        });
  }

  /** Sends the items, and receives others in their place. */
  public Status Sendrecv_replace(
      @Nullable Object buf,
      int offset,
      int count,
      Datatype datatype,
      int dest,
      int sendtag,
      int source,
      int recvtag)
      throws MPIException {
    return Sendrecv(
        buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
  }

  /** Waits for a message, and describes it without receiving it. */
  public Status Probe(int source, int tag) throws MPIException {
    return Objects.requireNonNull(probe(source, tag, true));
  }

  /** Like {@link #Probe}, and returns null if no message is there. */
  public @Nullable Status Iprobe(int source, int tag) throws MPIException {
    return probe(source, tag, false);
  }

  private @Nullable Status probe(int source, int tag, boolean waits) {
    try {
      Arrival message = channel().probe(source, tag, waits);
      return message == null ? null : Status.probed(message, channel());
    } catch (RuntimeException e) {
      throw MPIException.of(e);
    }
  }

  /** The bytes that so many primitive items take when packed. */
  public int Pack_size(int incount, Datatype datatype) throws MPIException {
    return MPIException.from(() -> Math.multiplyExact(incount, datatype.getByteSize()));
  }

  /** Packs items at a position, and returns the position after them. */
  public int Pack(
      @Nullable Object buf, int offset, int count, Datatype datatype, Buffer outbuf, int position)
      throws MPIException {
    MPIException.around(
        () -> outbuf.put(position, Packing.pack(Items.of(buf, offset, count, datatype.layout))));
    return outbuf.getSize();
  }

  /** The same into an array, as mpiJava has it. */
  public int Pack(
      @Nullable Object buf, int offset, int count, Datatype datatype, byte[] outbuf, int position)
      throws MPIException {
    byte[] bytes =
        MPIException.from(() -> Packing.pack(Items.of(buf, offset, count, datatype.layout)));
    MPIException.around(() -> System.arraycopy(bytes, 0, outbuf, position, bytes.length));
    return position + bytes.length;
  }

  /** Unpacks items from a position, and returns the position after them. */
  public int Unpack(
      Buffer inbuf, int position, @Nullable Object buf, int offset, int count, Datatype datatype)
      throws MPIException {
    return MPIException.from(
        () -> Packing.unpack(inbuf::get, position, Items.of(buf, offset, count, datatype.layout)));
  }

  /** The same from an array, as mpiJava has it. */
  public int Unpack(
      byte[] inbuf, int position, @Nullable Object buf, int offset, int count, Datatype datatype)
      throws MPIException {
    return MPIException.from(
        () ->
            Packing.unpack(
                (at, length) ->
                    Arrays.copyOfRange(
                        inbuf, Objects.checkFromIndexSize(at, length, inbuf.length), at + length),
                position,
                Items.of(buf, offset, count, datatype.layout)));
  }
}
