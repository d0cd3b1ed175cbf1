package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.files.FileHandle;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.types.ForeignTypes;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.windows.WindowHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The objects that pass between Java and native code, in the order of {@code interop.c}. */
enum HandleKind {
  COMMUNICATOR(Communicator.class, ErrorClass.COMMUNICATOR, "MPI_COMM_NULL"),
  GROUP(Group.class, ErrorClass.GROUP, "MPI_GROUP_NULL"),
  DATATYPE(Datatype.class, ErrorClass.TYPE, "MPI_DATATYPE_NULL"),
  REDUCTION(Op.class, ErrorClass.OP, "MPI_OP_NULL"),
  WINDOW(Window.class, ErrorClass.WINDOW, "MPI_WIN_NULL"),
  FILE(ParallelFile.class, ErrorClass.FILE, "MPI_FILE_NULL"),
  SESSION(Session.class, ErrorClass.SESSION, ""),
  REQUEST(Request.class, ErrorClass.REQUEST, "MPI_REQUEST_NULL");

  private final Class<?> type;
  private final ErrorClass errorClass;

  /** Empty where the header may lack it. The shim knows that one. */
  private final String nullName;

  HandleKind(Class<?> type, ErrorClass errorClass, String nullName) {
    this.type = type;
    this.errorClass = errorClass;
    this.nullName = nullName;
  }

  static HandleKind of(Call call, Class<?> type) {
    for (HandleKind kind : values()) {
      if (kind.type.equals(type)) {
        if (kind == SESSION) {
          Vendor.load().require(Feature.SESSIONS, call.operation());
        }
        return kind;
      }
    }
    List<String> all = Arrays.stream(values()).map(kind -> kind.type.getSimpleName()).toList();
    throw call.refuse(ErrorClass.ARGUMENT, type.getName() + " is not one of " + all);
  }

  /** The C handle as Java holds it. C widens one that is an {@code int} with its sign. */
  long unsigned(long given) {
    boolean narrow = Constants.HANDLE_BYTES == Integer.BYTES && this != FILE;
    return narrow && given == (int) given ? Integer.toUnsignedLong((int) given) : given;
  }

  /** The Java object for a handle of native code's, which errors show as it was given. */
  Object wrap(Call call, long handle, long given) {
    if (this == REDUCTION && Op.predefined(handle).isPresent()) {
      return Op.predefined(handle).get();
    }
    if ((!nullName.isEmpty() && handle == Constants.value(nullName))
        || !InteropCalls.mayBe(ordinal(), handle)) {
      String kind = name().toLowerCase(Locale.ROOT) + " of " + Vendor.load();
      throw call.refuse(errorClass, "0x%x is not the handle of a %s".formatted(given, kind));
    }
    if (this == COMMUNICATOR || this == WINDOW || this == REQUEST) {
      Observation.observer().obscuring(call.operation());
    }
    return switch (this) {
      case COMMUNICATOR ->
          new Communicator(CommHandle.adopt(call, handle, Provenance.BORROWED, null));
      case GROUP -> new Group(GroupHandle.copy(call, handle));
      case DATATYPE -> Datatype.of(ForeignTypes.copy(call, handle));
      case REDUCTION -> new Op(OpHandle.borrow(call, handle));
      case WINDOW -> new Window(WindowHandle.borrow(call, handle));
      case FILE -> new ParallelFile(FileHandle.borrow(call, handle));
      case SESSION -> Session.borrow(call, handle);
      case REQUEST ->
          new Request(
              OpenRequests.started(
                  new RequestState("native code's request", RequestState.Kind.OTHER), handle));
    };
  }

  /** What an object of the API wraps, if it is one of these kinds and has a handle. */
  static @Nullable Handle unwrap(Object object) {
    if (object instanceof Communicator communicator) {
      return communicator.comm;
    } else if (object instanceof Group group) {
      return group.group;
    } else if (object instanceof Datatype datatype) {
      return datatype.type;
    } else if (object instanceof Op op) {
      return op.op;
    } else if (object instanceof Window window) {
      return window.window;
    } else if (object instanceof ParallelFile file) {
      return file.file;
    } else if (object instanceof PersistentRequest request) {
      return request.prepared;
    }
    return object instanceof Session session ? session.session : null;
  }
}
