package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.report.Values;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What variables and event types have in common. */
public abstract sealed class Item permits ControlVariable, PerformanceVariable, EventType {
  private static final Map<ErrorClass, Binding> KINDS =
      Map.of(
          ErrorClass.COMMUNICATOR, Binding.COMMUNICATOR,
          ErrorClass.TYPE, Binding.DATATYPE,
          ErrorClass.FILE, Binding.FILE,
          ErrorClass.GROUP, Binding.GROUP,
          ErrorClass.OP, Binding.OPERATION,
          ErrorClass.REQUEST, Binding.REQUEST,
          ErrorClass.WINDOW, Binding.WINDOW);

  final Tuning tuning;
  final Reply reply;

  /** Read at once, since the library may withdraw the item. */
  final Map<String, Long> labels;

  Item(Reply reply) {
    this.reply = reply;
    tuning = reply.tuning;
    labels = reply.enumeration();
  }

  /** Returns the library's name for it. */
  public final String name() {
    return reply.name;
  }

  /** Returns the library's description, which may be empty or have several lines. */
  public final String description() {
    return reply.description;
  }

  /** Returns for whom it is meant. */
  public final Verbosity verbosity() {
    return reply.verbosity();
  }

  /** Returns the kind of object that it must be bound to. */
  public final Binding binding() {
    return reply.binding();
  }

  /** Checks an object against the binding, and returns the address of its handle, or 0. */
  final long objectAddress(Call call, @Nullable Object object) {
    Handle handle =
        object != null && Values.maker().unwrap(object) instanceof Handle own ? own : null;
    Binding given =
        object == null ? Binding.NONE : handle == null ? null : KINDS.get(handle.errorClass);
    Binding binding = binding();
    if (given != binding) {
      String owner =
          binding == Binding.NONE
              ? "the whole process"
              : "one " + binding.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      String offered = object == null ? "no object was given" : "was given " + object;
      throw call.refuse(ErrorClass.ARGUMENT, name() + " belongs to " + owner + ", but " + offered);
    }
    if (handle == null) {
      return 0;
    }
    // This refuses once MPI has finished, when every handle is stale.
    Call.open(call.operation()).close();
    // The machine is little-endian, so a 4-byte handle is at the same address.
    return call.longs(handle.live(call));
  }

  @Override
  public final String toString() {
    return reply.name;
  }
}
