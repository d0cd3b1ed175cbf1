package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.report.Notices;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One of the library's settings ({@code MPI_T_cvar_get_info}). Any thread may use it. */
public final class ControlVariable extends Item {
  /** The variables whose delayed effect has been pointed out. */
  private static final Set<String> NOTED = ConcurrentHashMap.newKeySet();

  private final @Nullable Object object;

  ControlVariable(Reply reply) {
    this(reply, null);
  }

  private ControlVariable(Reply reply, @Nullable Object object) {
    super(reply);
    this.object = object;
  }

  /** Returns the type of its elements. */
  public ValueType type() {
    return reply.type(3);
  }

  /** Returns who may change it. */
  public Scope scope() {
    return reply.scope();
  }

  /**
   * Returns the names that it takes, with their numbers; empty if it has none ({@code
   * MPI_T_enum_get_item}). The MPICH family lists them in the description, and they come from
   * there.
   */
  public Map<String, Long> enumeration() {
    return labels.isEmpty() && type() == ValueType.INT
        ? Collections.unmodifiableMap(VariableQuirks.describedChoices(name(), description()))
        : labels;
  }

  /** Returns the environment variable that sets it for any job on this library. */
  public String environmentName() {
    return VariableQuirks.environmentNames(name()).get(0);
  }

  /** Returns this variable for one communicator, window or other object of its {@link #binding}. */
  public ControlVariable boundTo(Object owner) {
    try (Call call = tuning.call("MPI_T_cvar_handle_alloc")) {
      objectAddress(call, owner);
      return new ControlVariable(reply, owner);
    }
  }

  /**
   * Returns its value now ({@code MPI_T_cvar_read}).
   *
   * @throws MpiException if the library has withdrawn it, as Open MPI does at init with the
   *     variables of components that the job does not use
   */
  public Value read() {
    return withHandle(
        "MPI_T_cvar_read",
        (call, handle, count) -> {
          Block memory = room(call, count);
          ToolInterface.check(call, ToolCalls.controlRead(handle, memory.address()), name());
          return Value.load(memory, type(), count, labels);
        });
  }

  /**
   * Returns the value that a text stands for, as a profile would read it, and writes nothing.
   *
   * @throws MpiException of class {@code ARGUMENT}, saying what the variable takes
   */
  public Value parse(String text) {
    return withHandle(
        "MPI_T_cvar_handle_alloc",
        (call, handle, count) ->
            new ValueParser(name(), type(), count, enumeration()).parse(text, labels));
  }

  /** Writes an integer; see {@link #write(String)}. */
  public Effect write(long value) {
    return write(
        type() == ValueType.UNSIGNED_LONG && value == -1
            ? Long.toUnsignedString(value)
            : Long.toString(value));
  }

  /** Writes a floating-point number; see {@link #write(String)}. */
  public Effect write(double value) {
    return write(Double.toString(value));
  }

  /** Writes a truth value; see {@link #write(String)}. */
  public Effect write(boolean value) {
    return write(Boolean.toString(value));
  }

  /**
   * Writes a text, a number or one of the enumeration's names ({@code MPI_T_cvar_write}), on this
   * rank only: mind the {@link #scope}. An effect that is not immediate is also printed, once.
   *
   * @throws MpiException of class {@code ARGUMENT} for a value that the variable does not take; of
   *     class {@code READ_ONLY}, with the way to set it, if it is too late to write it
   */
  public Effect write(String text) {
    Value value = parse(text);
    return withHandle(
        "MPI_T_cvar_write",
        (call, handle, count) -> {
          boolean started = ToolInterface.hasStarted(call);
          if (scope() == Scope.CONSTANT) {
            throw call.refuse(ErrorClass.READ_ONLY, name() + " is a constant of the library");
          }
          if (started && object == null && !VariableQuirks.isReadAfterInit(name())) {
            throw tooLate(call, "the library reads it only as MPI starts", text);
          }
          Block memory = room(call, count);
          value.store(memory.bytes());
          int code = ToolCalls.controlWrite(handle, memory.address());
          if (code != 0) {
            throw tooLate(call, ToolInterface.explain(code), text);
          }
          return started ? effect(text) : Effect.IMMEDIATE;
        });
  }

  private Effect effect(String text) {
    if (!VariableQuirks.isPerObject(name())) {
      return Effect.IMMEDIATE;
    }
    Optional<ControlVariable> lacking =
        tuning
            .findControlVariable(VariableQuirks.DYNAMIC_RULES)
            .filter(rules -> VariableQuirks.needsDynamicRules(name()) && !rules.read().asBoolean());
    if (NOTED.add(name()) && Notices.rank() <= 0) {
      Notices.print(
          lacking.isPresent()
              ? "the library ignores %s, and would give it only to new communicators, because %s is"
                      .formatted(this, lacking.get())
                  + " false. "
                  + lacking.get().wayToSet("true")
              : "only new communicators, windows and files see the new value of %s. Use a duplicate. %s"
                  .formatted(this, wayToSet(text)));
    }
    return lacking.isPresent() ? Effect.IGNORED : Effect.NEW_OBJECTS;
  }

  private MpiException tooLate(Call call, String reason, String text) {
    return call.refuse(
        ErrorClass.READ_ONLY, name() + " cannot be written now: " + reason + ". " + wayToSet(text));
  }

  private String wayToSet(String text) {
    return String.format(
        "To set it from the start, use Mpi.builder().variable(\"%1$s\", \"%2$s\"), the line '%1$s ="
            + " %2$s' in the file that GANGWAY_PROFILE names, or %3$s=%2$s in the environment",
        name(), text, environmentName());
  }

  private Block room(Call call, int count) {
    if (Quirk.FT_VERBOSE_HAS_NO_STORAGE.applies() && name().equals("mpi_ft_verbose")) {
      throw call.refuse(
          ErrorClass.UNSUPPORTED_OPERATION,
          "the library keeps no value for " + name() + "; set " + environmentName() + " instead");
    }
    return type().room(call, count);
  }

  private interface Use<T> {
    T apply(Call call, long handle, int count);
  }

  /** A handle lives for one call, so none outlasts its object or its component. */
  private <T> T withHandle(String operation, Use<T> use) {
    try (Call call = tuning.call(operation)) {
      if (type() == ValueType.OTHER) {
        throw call.refuse(ErrorClass.TYPE, name() + " has a type that MPI_T does not provide for");
      }
      Block handle = call.out();
      Block count = call.out();
      long owner = objectAddress(call, object);
      ToolInterface.check(
          call,
          ToolCalls.controlOpen(reply.index, owner, handle.address(), count.address()),
          name());
      try {
        return use.apply(call, handle.asLong(), count.asInt());
      } finally {
        ToolCalls.controlClose(handle.asLong());
      }
    }
  }
}
