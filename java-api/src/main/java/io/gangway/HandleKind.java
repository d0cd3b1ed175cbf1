package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.GroupCalls;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.types.ForeignTypes;
import io.gangway.internal.windows.WindowFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The objects that pass between Java and native code, in the order of {@code interop.c}. */
public enum HandleKind {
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

  public static HandleKind of(Call call, Class<?> type) {
    for (HandleKind kind : values()) {
      if (kind.type.equals(type)) {
        if (kind == SESSION) {
          Library.load().require(Feature.SESSIONS, call.operation());
        }
        return kind;
      }
    }
    throw call.refuse(
        ErrorClass.ARGUMENT,
        type.getName()
            + " is not one of "
            + Arrays.stream(values()).map(kind -> kind.type.getSimpleName()).toList());
  }

  /** The C handle as Java holds it. C widens one that is an {@code int} with its sign. */
  public long unsigned(long given) {
    boolean narrow = Constants.HANDLE_BYTES == Integer.BYTES && this != FILE;
    return narrow && given == (int) given ? Integer.toUnsignedLong((int) given) : given;
  }

  /** The Java object for a handle of native code's, which errors show as it was given. */
  public Object wrap(Call call, long handle, long given) {
    Optional<Op> constant = this == REDUCTION ? Op.predefined(handle) : Optional.empty();
    if (constant.isPresent()) {
      return constant.get();
    }
    if ((!nullName.isEmpty() && handle == Constants.value(nullName))
        || !InteropCalls.mayBe(ordinal(), handle)) {
      throw call.refuse(
          errorClass,
          "0x%x is not the handle of a %s of %s"
              .formatted(given, name().toLowerCase(Locale.ROOT), Library.load()));
    }
    return switch (this) {
      case COMMUNICATOR -> Communicator.adopt(call, handle, Provenance.BORROWED, null);
      case GROUP -> Group.fetch(call, out -> GroupCalls.union(handle, handle, out));
      case DATATYPE -> ForeignTypes.copy(call, handle);
      case REDUCTION -> Op.borrow(call, handle);
      case WINDOW -> WindowFactory.borrow(call, handle);
      case FILE -> ParallelFile.borrow(call, handle);
      case SESSION -> Session.borrow(call, handle);
      case REQUEST ->
          OpenRequests.started(new Request("native code's request", Request.Kind.OTHER), handle);
    };
  }
}
