package io.gangway;

import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.PortHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.LateFrees;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;

/**
 * A {@link Communicator}'s ways to start more processes and to meet other jobs. Each is collective,
 * and gives an inter-communicator whose remote group is the newcomers. What they can do depends
 * much on the library and its launcher. See also {@link Port} and {@link JobInfo#parent}.
 */
public sealed interface Processes permits Communicator {
  private Communicator self() {
    return (Communicator) this;
  }

  /** Starts the root's program as a job of its own ({@code MPI_Comm_spawn}). */
  default Communicator spawn(Program program, int root) {
    return spawn(List.of(program), root);
  }

  /**
   * Starts the root's programs as one job, with their ranks in this order ({@code
   * MPI_Comm_spawn_multiple}). Other ranks may pass an empty list.
   */
  default Communicator spawn(List<Program> programs, int root) {
    try (Call call =
        Call.open(programs.size() > 1 ? "MPI_Comm_spawn_multiple" : "MPI_Comm_spawn")) {
      CommHandle comm = self().comm;
      comm.requireIntra(call.operation());
      PortHandle.requirePorts(call);
      if (comm.isRoot(call.operation(), root) && programs.isEmpty()) {
        throw call.refuse(ErrorClass.ARGUMENT, "the root gives no program to start");
      }
      LongToIntFunction maker = spawner(call, comm.handle, List.copyOf(programs), root);
      return self().extend(call, Provenance.SPAWNED, maker);
    }
  }

  /**
   * Waits until a job connects to a port that the root has opened ({@code MPI_Comm_accept}).
   *
   * @param port the {@link Port#name}; ranks other than the root may pass an empty string
   */
  default Communicator accept(String port, int root) {
    return accept(port, root, Map.of());
  }

  /** Like {@link #accept(String, int)}, with hints ({@code MPI_Comm_accept}). */
  default Communicator accept(String port, int root, Map<String, String> hints) {
    return meet(true, port, root, hints);
  }

  /**
   * Connects to a job that accepts on the port ({@code MPI_Comm_connect}).
   *
   * @param port the {@link Port#name}; ranks other than the root may pass an empty string
   */
  default Communicator connect(String port, int root) {
    return connect(port, root, Map.of());
  }

  /** Like {@link #connect(String, int)}, with hints ({@code MPI_Comm_connect}). */
  default Communicator connect(String port, int root, Map<String, String> hints) {
    return meet(false, port, root, hints);
  }

  /**
   * Closes the communicator together with all its ranks, so that two jobs can end independently
   * ({@code MPI_Comm_disconnect}). It first waits for this rank's open sends and collectives. It
   * refuses while a receive or a persistent request on the communicator is open.
   */
  default void disconnect() {
    self().comm.requireClosable("MPI_Comm_disconnect");
    // The library would wait for ever for an open request.
    Completion.untilAllDone(requestsToAwait(self().comm), Waiter.FOREVER, true);
    self().detachSendBuffer();
    self().attributes().deleteAllThen(() -> disconnect(self().comm));
  }

  /** A rank without programs cannot know which function the root calls. Libraries match either. */
  private static LongToIntFunction spawner(Call call, long comm, List<Program> programs, int root) {
    programs.forEach(program -> program.requireFound(call));
    long[] infos = programs.stream().mapToLong(one -> Hints.of(call, one.info)).toArray();
    long[] commands = programs.stream().mapToLong(one -> call.text(one.command)).toArray();
    long[] arguments = programs.stream().mapToLong(one -> argv(call, one)).toArray();
    int[] ranks = programs.stream().mapToInt(one -> one.count).toArray();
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

  private static long argv(Call call, Program program) {
    long[] texts = program.arguments.stream().mapToLong(call::text).toArray();
    return call.longs(Arrays.copyOf(texts, texts.length + 1));
  }

  private Communicator meet(boolean accepts, String port, int root, Map<String, String> hints) {
    try (Call call = Call.open(accepts ? "MPI_Comm_accept" : "MPI_Comm_connect")) {
      CommHandle comm = self().comm;
      long info = Hints.of(call, hints);
      comm.requireIntra(call.operation());
      PortHandle.requirePorts(call);
      boolean isRoot = comm.isRoot(call.operation(), root);
      long name = isRoot || !port.isEmpty() ? PortHandle.checkedName(call, port) : call.text("");
      LongToIntFunction maker =
          accepts
              ? out -> ProcessCalls.accept(name, info, root, comm.handle, out)
              : out -> ProcessCalls.connect(name, info, root, comm.handle, out);
      return self().extend(call, Provenance.CONNECTED, maker);
    }
  }

  private static List<RequestState> requestsToAwait(CommHandle comm) {
    try (Call call = Call.open("MPI_Comm_disconnect")) {
      comm.live(call);
      if (comm.provenance == Provenance.BORROWED) {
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
          throw call.refuse(
              ErrorClass.PENDING, request + " is open; wait for it or cancel it first");
        }
      }
      return open;
    }
  }

  private static void disconnect(CommHandle comm) {
    try (Call call = Call.open("MPI_Comm_disconnect")) {
      long handle = comm.live(call);
      if (comm.isInUse()) {
        throw call.refuse(ErrorClass.PENDING, "another operation is still using " + comm);
      }
      comm.markFreed();
      LateFrees.catchUp();
      call.checkBlocking(() -> ProcessCalls.disconnect(handle));
    }
  }
}
