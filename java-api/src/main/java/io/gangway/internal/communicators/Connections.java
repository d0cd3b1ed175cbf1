package io.gangway.internal.communicators;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.PersistentRequest;
import io.gangway.Port;
import io.gangway.Processes;
import io.gangway.Program;
import io.gangway.Request;
import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Completion;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.messages.Probe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;

/** The work behind {@link Processes}. */
public final class Connections {
  private Connections() {}

  public static Communicator spawn(Communicator comm, List<Program> programs, int root) {
    List<Hints> infos = new ArrayList<>();
    try (Call call =
        Call.open(programs.size() > 1 ? "MPI_Comm_spawn_multiple" : "MPI_Comm_spawn")) {
      comm.requireIntra(call.operation());
      if (comm.isRoot(call.operation(), root) && programs.isEmpty()) {
        throw call.refuse(ErrorClass.ARGUMENT, "the root gives no program to start");
      }
      try {
        for (Program program : programs) {
          program.requireFound(call);
          infos.add(Hints.of(call, program.info));
        }
        return CommFactory.present(
            call,
            CommFactory.make(
                call, Provenance.SPAWNED, comm, spawner(call, comm, programs, infos, root)));
      } finally {
        infos.forEach(Hints::close);
      }
    }
  }

  /** A rank without programs cannot know which function the root calls. Libraries match either. */
  private static LongToIntFunction spawner(
      Call call, Communicator comm, List<Program> programs, List<Hints> infos, int root) {
    long[] commands = programs.stream().mapToLong(program -> call.text(program.command)).toArray();
    long[] arguments = programs.stream().mapToLong(program -> argv(call, program)).toArray();
    if (programs.size() == 1) {
      return out ->
          ProcessCalls.spawn(
              commands[0],
              arguments[0],
              programs.get(0).count,
              infos.get(0).handle(),
              root,
              comm.handle,
              out);
    }
    long commandList = call.longs(commands);
    long argumentLists = call.longs(arguments);
    long counts = call.ints(programs.stream().mapToInt(program -> program.count).toArray());
    long infoList = call.handles(infos.stream().mapToLong(Hints::handle).toArray());
    return out ->
        ProcessCalls.spawnMultiple(
            programs.size(), commandList, argumentLists, counts, infoList, root, comm.handle, out);
  }

  private static long argv(Call call, Program program) {
    long[] texts = program.arguments.stream().mapToLong(call::text).toArray();
    return call.longs(Arrays.copyOf(texts, texts.length + 1));
  }

  public static Communicator meet(
      Communicator comm, boolean accepts, String port, int root, Map<String, String> hints) {
    try (Call call = Call.open(accepts ? "MPI_Comm_accept" : "MPI_Comm_connect");
        Hints info = Hints.of(call, hints)) {
      comm.requireIntra(call.operation());
      boolean isRoot = comm.isRoot(call.operation(), root);
      long name = isRoot || !port.isEmpty() ? Port.checkedName(call, port) : call.text("");
      return CommFactory.present(
          call,
          CommFactory.make(
              call,
              Provenance.CONNECTED,
              comm,
              out ->
                  accepts
                      ? ProcessCalls.accept(name, info.handle(), root, comm.handle, out)
                      : ProcessCalls.connect(name, info.handle(), root, comm.handle, out)));
    }
  }

  public static void disconnect(Communicator comm) {
    String operation = "MPI_Comm_disconnect";
    comm.requireClosable(operation);
    Request[] open;
    try (Call call = Call.open(operation)) {
      open = requestsToAwait(call, comm);
    }
    // The library would wait for ever for a request that nobody completes.
    Completion.untilAllDone(open, Waiter.FOREVER, true);
    comm.detachSendBuffer();
    comm.attributes().deleteAllThen(() -> release(comm, operation));
  }

  private static Request[] requestsToAwait(Call call, Communicator comm) {
    comm.live(call);
    if (comm.origin == Provenance.BORROWED) {
      throw call.refuse(ErrorClass.COMMUNICATOR, comm + " belongs to native code");
    }
    if (PersistentRequest.anyOpenOn(comm)) {
      throw call.refuse(
          ErrorClass.PENDING, "a persistent request on " + comm + " is open; close it first");
    }
    OpenRequests.poll(1);
    Request[] open =
        Stream.concat(Probe.snapshot().stream(), OpenRequests.snapshot().stream())
            .filter(request -> comm.equals(request.communicator))
            .toArray(Request[]::new);
    for (Request request : open) {
      if (request.kind == Request.Kind.RECEIVE) {
        throw call.refuse(ErrorClass.PENDING, request + " is open; wait for it or cancel it first");
      }
    }
    return open;
  }

  private static void release(Communicator comm, String operation) {
    try (Call call = Call.open(operation)) {
      long handle = comm.live(call);
      if (comm.isInUse()) {
        throw call.refuse(ErrorClass.PENDING, "another operation is still using " + comm);
      }
      comm.markFreed();
      call.checkBlocking(() -> ProcessCalls.disconnect(handle));
    }
  }
}
