package mpi;

import io.gangway.Communicator;
import io.gangway.Neighbors;
import io.gangway.Port;
import java.nio.Buffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group of ranks. A rank that a constructor leaves out gets one whose
 * {@link #isNull} is true.
 */
public class Intracomm extends Comm {
  Intracomm(Guard guard, @Nullable Supplier<Communicator> source) {
    super(guard, source);
  }

  /** Does what {@link #dup} does. */
  @Override
  public Intracomm clone() {
    return Copies.unchecked(this::dup);
  }

  @Override
  public Intracomm dup() throws MPIException {
    return (Intracomm) super.dup();
  }

  @Override
  public Intracomm iDup() throws MPIException {
    return (Intracomm) super.iDup();
  }

  @Override
  public Intracomm dupWithInfo(Info info) throws MPIException {
    return (Intracomm) super.dupWithInfo(info);
  }

  @Override
  Intracomm sameKind(Guard handler, @Nullable Supplier<Communicator> source) {
    return new Intracomm(handler, source);
  }

  /**
   * Makes a communicator of the ranks of each colour, ordered by key; {@link MPI#UNDEFINED} stays
   * out: {@code MPI_Comm_split}.
   */
  public final Intracomm split(int colour, int key) throws MPIException {
    return derive(Intracomm::new, c -> Topologies.split(c, colour, key));
  }

  /**
   * Makes a communicator of each set of ranks that can share memory, or that share what one of the
   * further types of Open MPI names: {@code MPI_Comm_split_type}.
   */
  public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
    return derive(Intracomm::new, c -> SplitTypes.split(c, splitType, key, info));
  }

  /** Makes a communicator of a subgroup; all ranks call it: {@code MPI_Comm_create}. */
  public final Intracomm create(Group group) throws MPIException {
    return derive(Intracomm::new, c -> c.create(group.live()));
  }

  /**
   * Makes a communicator of a subgroup; only its members need call it: {@code
   * MPI_Comm_create_group}.
   */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    return derive(Intracomm::new, c -> c.createAmong(group.live(), tag));
  }

  /** Arranges ranks in a grid: {@code MPI_Cart_create}. */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    return derive(
        CartComm::new,
        c -> c.createCartesian(dims, Topologies.flags(periods, dims.length), reorder));
  }

  /**
   * Arranges ranks in a graph; {@code index} holds where each node's edges end: {@code
   * MPI_Graph_create}.
   */
  public final GraphComm createGraph(int[] index, int[] edges, boolean reorder)
      throws MPIException {
    return derive(GraphComm::new, c -> c.createGraph(Topologies.adjacency(index, edges), reorder));
  }

  /** Makes a graph of the weighted edges that any ranks name: {@code MPI_Dist_graph_create}. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
      throws MPIException {
    return derive(
        GraphComm::new,
        c -> Topologies.ofEdges(c, sources, degrees, destinations, weights, info, reorder));
  }

  /** Makes a graph of the unweighted edges that any ranks name: {@code MPI_Dist_graph_create}. */
  public final GraphComm createDistGraph(
      int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
      throws MPIException {
    return derive(
        GraphComm::new,
        c -> Topologies.ofEdges(c, sources, degrees, destinations, null, info, reorder));
  }

  /**
   * Makes a graph in which each rank names its own weighted edges: {@code
   * MPI_Dist_graph_create_adjacent}.
   */
  public final GraphComm createDistGraphAdjacent(
      int[] sources,
      int[] sourceWeights,
      int[] destinations,
      int[] destWeights,
      Info info,
      boolean reorder)
      throws MPIException {
    return derive(
        GraphComm::new,
        c ->
            Optional.of(
                c.createDistributedGraph(
                    Topologies.neighbors(sources, sourceWeights),
                    Topologies.neighbors(destinations, destWeights),
                    reorder,
                    Info.hints(info))));
  }

  /**
   * Makes a graph in which each rank names its own unweighted edges: {@code
   * MPI_Dist_graph_create_adjacent}.
   */
  public final GraphComm createDistGraphAdjacent(
      int[] sources, int[] destinations, Info info, boolean reorder) throws MPIException {
    return derive(
        GraphComm::new,
        c ->
            Optional.of(
                c.createDistributedGraph(
                    Neighbors.of(sources), Neighbors.of(destinations), reorder, Info.hints(info))));
  }

  /** Combines the items of the ranks up to this one: {@code MPI_Scan}. */
  public final void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).scan(Form.BLOCKING, c, count));
  }

  /** Starts the same as the blocking {@code scan} with these arguments: {@code MPI_Iscan}. */
  public final Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(sendbuf, recvbuf, type, op).scan(Form.ASYNC, c, count));
  }

  /** Combines the items of the ranks up to this one, in place: {@code MPI_Scan}. */
  public final void scan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).scan(Form.BLOCKING, c, count));
  }

  /** Starts the same as the blocking {@code scan} with these arguments: {@code MPI_Iscan}. */
  public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).scan(Form.ASYNC, c, count));
  }

  /** Combines the items of the ranks below this one: {@code MPI_Exscan}. */
  public final void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(sendbuf, recvbuf, type, op).exclusiveScan(Form.BLOCKING, c, count));
  }

  /** Starts the same as the blocking {@code exScan} with these arguments: {@code MPI_Iexscan}. */
  public final Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return start(
        c -> Reduction.direct(sendbuf, recvbuf, type, op).exclusiveScan(Form.ASYNC, c, count));
  }

  /** Combines the items of the ranks below this one, in place: {@code MPI_Exscan}. */
  public final void exScan(@Nullable Object buf, int count, Datatype type, Op op)
      throws MPIException {
    run(c -> new Reduction(null, buf, type, op).exclusiveScan(Form.BLOCKING, c, count));
  }

  /** Starts the same as the blocking {@code exScan} with these arguments: {@code MPI_Iexscan}. */
  public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return start(c -> Reduction.direct(null, buf, type, op).exclusiveScan(Form.ASYNC, c, count));
  }

  /** Opens a port for other jobs and returns its name: {@code MPI_Open_port}. */
  public static String openPort() throws MPIException {
    return openPort(MPI.INFO_NULL);
  }

  /** Opens a port for other jobs and returns its name, with hints: {@code MPI_Open_port}. */
  public static String openPort(Info info) throws MPIException {
    return Guard.WORLD.get(() -> Connections.openPort(info));
  }

  /** Closes a port that this process opened: {@code MPI_Close_port}. */
  public static void closePort(String name) throws MPIException {
    Guard.WORLD.run(() -> Connections.closePort(name));
  }

  /** Waits for another group to connect to the port: {@code MPI_Comm_accept}. */
  public final Intercomm accept(@Nullable String port, int root) throws MPIException {
    return accept(port, MPI.INFO_NULL, root);
  }

  /** Waits for another group to connect to the port, with hints: {@code MPI_Comm_accept}. */
  public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
    return derive(
        Intercomm::new,
        c -> Optional.of(c.accept(Connections.port(c, port, root), root, Info.hints(info))));
  }

  /** Connects to a group that accepts on the port: {@code MPI_Comm_connect}. */
  public final Intercomm connect(@Nullable String port, int root) throws MPIException {
    return connect(port, MPI.INFO_NULL, root);
  }

  /** Connects to a group that accepts on the port, with hints: {@code MPI_Comm_connect}. */
  public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
    return derive(
        Intercomm::new,
        c -> Optional.of(c.connect(Connections.port(c, port, root), root, Info.hints(info))));
  }

  /** Lists a port under a service's name: {@code MPI_Publish_name}. */
  public static void publishName(String service, String port) throws MPIException {
    publishName(service, MPI.INFO_NULL, port);
  }

  /** Lists a port under a service's name, with hints: {@code MPI_Publish_name}. */
  public static void publishName(String service, Info info, String port) throws MPIException {
    Guard.WORLD.run(() -> Port.publish(service, port, Info.hints(info)));
  }

  /** Withdraws a service's name: {@code MPI_Unpublish_name}. */
  public static void unpublishName(String service, String port) throws MPIException {
    unpublishName(service, MPI.INFO_NULL, port);
  }

  /** Withdraws a service's name, with hints: {@code MPI_Unpublish_name}. */
  public static void unpublishName(String service, Info info, String port) throws MPIException {
    Guard.WORLD.run(() -> Port.unpublish(service, port, Info.hints(info)));
  }

  /** Returns a service's port: {@code MPI_Lookup_name}. */
  public static String lookupName(String service) throws MPIException {
    return lookupName(service, MPI.INFO_NULL);
  }

  /** Returns a service's port, with hints: {@code MPI_Lookup_name}. */
  public static String lookupName(String service, Info info) throws MPIException {
    return Guard.WORLD.get(() -> Connections.lookUp(service, info));
  }

  /** Starts a program on new ranks; only the root's arguments count: {@code MPI_Comm_spawn}. */
  public final Intercomm spawn(
      String command,
      String @Nullable [] argv,
      int maxprocs,
      Info info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return derive(
        Intercomm::new,
        c ->
            Connections.spawn(
                c,
                () -> List.of(Connections.program(command, argv, maxprocs, info)),
                root,
                errcodes));
  }

  /** Starts several programs as one new world: {@code MPI_Comm_spawn_multiple}. */
  public final Intercomm spawnMultiple(
      String[] commands,
      String @Nullable [][] argv,
      int[] maxprocs,
      Info[] info,
      int root,
      int @Nullable [] errcodes)
      throws MPIException {
    return derive(
        Intercomm::new,
        c ->
            Connections.spawn(
                c, () -> Connections.programs(commands, argv, maxprocs, info), root, errcodes));
  }
}
