package io.gangway;

import io.gangway.bridge.SessionCalls;
import io.gangway.internal.communicators.CommFactory;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.communicators.SessionHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Ending;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.Block;
import io.gangway.internal.messages.SendBuffer;
import io.gangway.internal.quirks.Vendor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongToIntFunction;

/**
 * A library's own view of the job's processes, from which it makes communicators without touching
 * the world's ({@code MPI_Session}). It needs {@link Feature#SESSIONS} and a running {@link Mpi},
 * whose thread level and progress engine it shares.
 *
 * <p>It is not {@code AutoCloseable}, because finishing may wait for other ranks.
 */
public final class Session implements BufferedSends {
  /** The process set of all ranks that the launcher started together. */
  public static final String WORLD = "mpi://WORLD";

  /** The process set of this rank alone. */
  public static final String SELF = "mpi://SELF";

  /** The shortest {@code MPI_MAX_STRINGTAG_LEN} among the ABIs, without its terminator. */
  private static final int TAG_BYTES = 255;

  /** Those that the program has not finished. A library would not shut down with one left. */
  private static final List<Session> OPEN = new CopyOnWriteArrayList<>();

  static {
    Ending.beforeFinish(() -> OPEN.forEach(Session::finish));
  }

  /** What finishing closes. Guarded by the gate. */
  private final Map<Handle, Runnable> made = new LinkedHashMap<>();

  final SessionHandle session;

  private Session(long handle, boolean borrowed) {
    session = new SessionHandle(handle, borrowed);
    OPEN.add(this);
  }

  static Session borrow(Call call, long handle) {
    call.check(SessionCalls.returnErrors(handle));
    return new Session(handle, true);
  }

  /** Opens a session, whose errors are exceptions ({@code MPI_Session_init}). */
  public static Session open() {
    return open(Map.of());
  }

  /** Like {@link #open()}, with hints ({@code MPI_Session_init}). */
  public static Session open(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Session_init")) {
      long info = Hints.of(call, hints);
      Vendor.load().require(Feature.SESSIONS, call.operation());
      return new Session(call.ask(out -> SessionCalls.open(info, out)).asLong(), false);
    }
  }

  /** Runs the body and then {@link #finish}. If the body throws, the whole job ends. */
  public void use(ScopeBody<Session> body) {
    try {
      body.run(this);
    } catch (Exception | Error e) {
      Ending.abort("the scope of a session threw, which ends the job", e);
    }
    finish();
  }

  /** The hints that the library is using ({@code MPI_Session_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_Session_get_info")) {
      return Hints.fetch(call, out -> SessionCalls.hints(session.live(call), out));
    }
  }

  /**
   * The names of the process sets ({@code MPI_Session_get_num_psets}, {@code
   * MPI_Session_get_nth_pset}).
   */
  public List<String> processSets() {
    try (Call call = Call.open("MPI_Session_get_nth_pset")) {
      int count = call.ask(out -> SessionCalls.setCount(session.live(call), out)).asInt();
      List<String> names = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        // Given no room, the library says how much the name needs.
        Block length = call.out();
        call.check(SessionCalls.setName(session.handle, i, length.address(), call.out().address()));
        Block name = call.reserve(length.asInt() + 1);
        length.ints.put(0, length.asInt() + 1);
        call.check(SessionCalls.setName(session.handle, i, length.address(), name.address()));
        names.add(name.asText());
      }
      return List.copyOf(names);
    }
  }

  /**
   * What is known of a process set, such as {@code mpi_size} ({@code MPI_Session_get_pset_info}).
   */
  public Map<String, String> processSetHints(String name) {
    try (Call call = Call.open("MPI_Session_get_pset_info")) {
      long set = known(call, name);
      return Hints.fetch(call, out -> SessionCalls.setHints(session.handle, set, out));
    }
  }

  /** The members of a process set ({@code MPI_Group_from_session_pset}). */
  public Group group(String name) {
    try (Call call = Call.open("MPI_Group_from_session_pset")) {
      long set = known(call, name);
      GroupHandle group =
          GroupHandle.fetch(call, out -> SessionCalls.group(session.handle, set, out));
      keep(group, group::close);
      return new Group(group);
    }
  }

  /**
   * A communicator for a group that comes from this session ({@code MPI_Comm_create_from_group}).
   * All members call it, and no others.
   *
   * @param tag tells this call from others, such as {@code org.example.solver}
   */
  public Communicator createCommunicator(Group group, String tag, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Comm_create_from_group")) {
      long info = Hints.of(call, hints);
      requireMember(call, group);
      long text = checkedTag(call, tag);
      call.use(session);
      long members = call.use(group.group);
      return assemble(call, out -> SessionCalls.communicator(members, text, info, out));
    }
  }

  /**
   * An inter-communicator between two groups that come from this session and do not overlap ({@code
   * MPI_Intercomm_create_from_groups}). All members of both call it, with the same tag.
   */
  public Communicator createInter(
      Group local,
      int localLeader,
      Group remote,
      int remoteLeader,
      String tag,
      Map<String, String> hints) {
    try (Call call = Call.open("MPI_Intercomm_create_from_groups")) {
      long info = Hints.of(call, hints);
      requireMember(call, local);
      local.group.requireRank(call.operation(), localLeader);
      remote.group.requireRank(call.operation(), remoteLeader);
      if (Arrays.stream(remote.ranksIn(local)).anyMatch(rank -> rank != Communicator.NO_RANK)) {
        throw call.refuse(ErrorClass.GROUP, "the two groups must not overlap");
      }
      long text = checkedTag(call, tag);
      call.use(session);
      long here = call.use(local.group);
      long there = call.use(remote.group);
      return assemble(
          call,
          out ->
              SessionCalls.interCommunicator(
                  here, localLeader, there, remoteLeader, text, info, out));
    }
  }

  /**
   * Closes the groups and communicators that this session returned, and ends it ({@code
   * MPI_Session_finalize}). Close what was made from those first. A second call does nothing, and
   * {@link Mpi#finish} ends the sessions that are left.
   */
  public void finish() {
    if (!OPEN.remove(this)) {
      return;
    }
    List<Runnable> left;
    try (Call unused = Call.open("MPI_Session_finalize")) {
      left = List.copyOf(made.values());
    }
    left.forEach(Runnable::run);
    SendBuffer.detachWithin(session);
    try (Call call = Call.open("MPI_Session_finalize")) {
      session.markFreed();
      call.checkBlocking(session::freeHandle);
    }
  }

  private Communicator assemble(Call call, LongToIntFunction maker) {
    Optional<CommHandle> comm = CommFactory.make(call, Provenance.ASSEMBLED, null, maker);
    Communicator assembled = new Communicator(CommFactory.present(call, comm));
    assembled.comm.session = session;
    keep(assembled.comm, assembled::close);
    return assembled;
  }

  private void keep(Handle one, Runnable close) {
    made.keySet().removeIf(Handle::isClosed);
    made.put(one, close);
  }

  private long known(Call call, String name) {
    session.live(call);
    List<String> names = processSets();
    for (String listed : names) {
      if (name.equalsIgnoreCase(listed)) {
        return call.text(names.contains(name) ? name : listed);
      }
    }
    throw call.refuse(
        ErrorClass.ARGUMENT, "there is no process set \"" + name + "\": use one of " + names);
  }

  private static void requireMember(Call call, Group group) {
    if (group.rank().isEmpty()) {
      throw call.refuse(
          ErrorClass.GROUP, "this rank is not in " + group + "; only its members make this call");
    }
  }

  private static long checkedTag(Call call, String tag) {
    Observation.observer().creatingWith(tag);
    return call.text("the tag", tag, TAG_BYTES, ErrorClass.ARGUMENT);
  }

  @Override
  public String toString() {
    return session.toString();
  }
}
