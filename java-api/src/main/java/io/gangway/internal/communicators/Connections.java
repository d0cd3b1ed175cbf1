package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;

/** The work behind spawning, connecting and disconnecting. */
public final class Connections {
  private static final String DISCONNECT = "MPI_Comm_disconnect";

  private Connections() {}

  public static CommHandle spawn(CommHandle comm, List<Launch> programs, int root) {
    try (Call call =
        Call.open(programs.size() > 1 ? "MPI_Comm_spawn_multiple" : "MPI_Comm_spawn")) {
      comm.requireIntra(call.operation());
      if (comm.isRoot(call.operation(), root) && programs.isEmpty()) {
        throw call.refuse(ErrorClass.ARGUMENT, "the root gives no program to start");
      }
      LongToIntFunction maker = spawner(call, comm.handle, programs, root);
      return CommFactory.present(call, CommFactory.make(call, Provenance.SPAWNED, comm, maker));
    }
  }

  /** A rank without programs cannot know which function the root calls. Libraries match either. */
  private static LongToIntFunction spawner(Call call, long comm, List<Launch> programs, int root) {
    programs.forEach(program -> program.requireFound(call));
    long[] infos = programs.stream().mapToLong(one -> Hints.of(call, one.info())).toArray();
    long[] commands = programs.stream().mapToLong(one -> call.text(one.command())).toArray();
    long[] arguments = programs.stream().mapToLong(one -> argv(call, one)).toArray();
    int[] ranks = programs.stream().mapToInt(Launch::count).toArray();
    if (programs.size() == 1) {
      return out ->
          ProcessCalls.spawn(commands[0], arguments[0], ranks[0], infos[0], root, comm, out);
    }
    long commandList = call.longs(commands);
    long argumentLists = call.longs(arguments);
    long counts = call.ints(ranks);
    long infoList = call.handles(infos);
    return out ->
        ProcessCalls.spawnMultiple(
            ranks.length, commandList, argumentLists, counts, infoList, root, comm, out);
  }

  private static long argv(Call call, Launch program) {
    long[] texts = program.arguments().stream().mapToLong(call::text).toArray();
    return call.longs(Arrays.copyOf(texts, texts.length + 1));
  }

  public static CommHandle meet(
      CommHandle comm, boolean accepts, String port, int root, Map<String, String> hints) {
    try (Call call = Call.open(accepts ? "MPI_Comm_accept" : "MPI_Comm_connect")) {
      long info = Hints.of(call, hints);
      comm.requireIntra(call.operation());
      boolean isRoot = comm.isRoot(call.operation(), root);
      long name = isRoot || !port.isEmpty() ? PortHandle.checkedName(call, port) : call.text("");
      LongToIntFunction maker =
          accepts
              ? out -> ProcessCalls.accept(name, info, root, comm.handle, out)
              : out -> ProcessCalls.connect(name, info, root, comm.handle, out);
      return CommFactory.present(call, CommFactory.make(call, Provenance.CONNECTED, comm, maker));
    }
  }

  /** Waits for the open requests, since a disconnect would wait for ever for one of them. */
  public static void awaitRequests(CommHandle comm) {
    comm.requireClosable(DISCONNECT);
    List<RequestState> open;
    try (Call call = Call.open(DISCONNECT)) {
      open = requestsToAwait(call, comm);
    }
    Completion.untilAllDone(open, Waiter.FOREVER, true);
  }

  private static List<RequestState> requestsToAwait(Call call, CommHandle comm) {
    comm.live(call);
    if (comm.origin == Provenance.BORROWED) {
      throw call.refuse(ErrorClass.COMMUNICATOR, comm + " belongs to native code");
    }
    if (PersistentHandle.anyOpenOn(comm)) {
      throw call.refuse(
          ErrorClass.PENDING, "a persistent request on " + comm + " is open; close it first");
    }
    OpenRequests.poll(1);
    OpenRequests.sweep();
    List<RequestState> open = OpenRequests.snapshot();
    open.removeIf(request -> !comm.equals(request.communicator));
    for (RequestState request : open) {
      if (request.kind == RequestState.Kind.RECEIVE) {
        throw call.refuse(ErrorClass.PENDING, request + " is open; wait for it or cancel it first");
      }
    }
    return open;
  }

  public static void disconnect(CommHandle comm) {
    try (Call call = Call.open(DISCONNECT)) {
      long handle = comm.live(call);
      if (comm.isInUse()) {
        throw call.refuse(ErrorClass.PENDING, "another operation is still using " + comm);
      }
      comm.markFreed();
      call.checkBlocking(() -> ProcessCalls.disconnect(handle));
    }
  }
}
