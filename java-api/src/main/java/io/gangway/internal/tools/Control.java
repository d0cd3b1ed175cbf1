package io.gangway.internal.tools;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Notices;
import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.Effect;
import io.gangway.tuning.Scope;
import io.gangway.tuning.ValueType;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A control variable, of one object if it has an owner. */
public record Control(Reply reply, Map<String, Long> labels, @Nullable Object owner) {
  /** The variables whose delayed effect has been pointed out. Guarded by the gate. */
  private static final Set<String> NOTED = new HashSet<>();

  /** Reads the labels at once, since the library may withdraw the variable. */
  public Control(Reply reply) {
    this(reply, reply.enumeration(), null);
  }

  /** Returns the variable of a name, in any spelling, if there is one. */
  public static Optional<Control> find(Lifetime tuning, String name) {
    try (Call call = tuning.call("MPI_T_cvar_get_index")) {
      Block index = call.out();
      return ToolCalls.controlIndex(call.text(name), index.address()) == 0
              || ToolCalls.controlIndex(call.text(Setting.spell(name)), index.address()) == 0
          ? Reply.to(tuning, index.asInt(), ToolCalls::controlInfo).map(Control::new)
          : Optional.empty();
    }
  }

  /** Returns the variable of a name, or throws with the nearest names. */
  public static Control named(Lifetime tuning, String name) {
    return find(tuning, name).orElseThrow(() -> unknown(tuning, name));
  }

  private static MpiException unknown(Lifetime tuning, String name) {
    Stream<Reply> all = Reply.all(tuning, ToolCalls::controlCount, ToolCalls::controlInfo);
    return Reply.unknown("control variable", name, all.map(Reply::name).toList());
  }

  public String name() {
    return reply.name();
  }

  public Scope scope() {
    return reply.constant(4, Scope.values());
  }

  /** Returns the names that it takes: its labels, or else those that its description lists. */
  public Map<String, Long> choices() {
    return labels.isEmpty() && reply.type() == ValueType.INT
        ? Collections.unmodifiableMap(VariableQuirks.describedChoices(name(), reply.description()))
        : labels;
  }

  public Reading read() {
    return withHandle(
        "MPI_T_cvar_read",
        (call, handle, count) -> {
          requireStorage(call);
          return Reading.fetch(call, reply, count, labels, to -> ToolCalls.controlRead(handle, to));
        });
  }

  /** The value that a text would write. */
  public Reading parse(String text) {
    if (Quirk.TEXT_WRITES_ARE_LOST.applies() && reply.type() == ValueType.STRING) {
      throw Errors.refuse(
          "MPI_T_cvar_write",
          ErrorClass.READ_ONLY,
          "MVAPICH2 takes " + name() + " only from the environment, or as env." + name());
    }
    return withHandle(
        "MPI_T_cvar_handle_alloc",
        (call, handle, count) ->
            new ValueParser(name(), reply.type(), count, choices()).parse(text, labels));
  }

  public Effect write(String text) {
    Reading value = parse(text);
    return withHandle(
        "MPI_T_cvar_write",
        (call, handle, count) -> {
          boolean started = ToolInterface.hasStarted(call);
          if (scope() == Scope.CONSTANT) {
            throw call.refuse(ErrorClass.READ_ONLY, name() + " is a constant of the library");
          }
          if (started && owner == null && !VariableQuirks.isReadAfterInit(name())) {
            throw tooLate(call, "the library reads it only as MPI starts", text);
          }
          requireStorage(call);
          int code = ToolCalls.controlWrite(handle, value.store(call, count));
          if (code != 0) {
            throw tooLate(call, ToolInterface.explain(code), text);
          }
          if (ignoresWrites()) {
            return Effect.IGNORED;
          }
          return started && VariableQuirks.isPerObject(name()) ? delayed(text) : Effect.IMMEDIATE;
        });
  }

  /** Whether only the environment can set it, although it takes a write and reads that back. */
  public boolean ignoresWrites() {
    return Quirk.TEXT_IS_READ_FROM_THE_ENVIRONMENT.applies() && reply.type() == ValueType.STRING;
  }

  /** Whether the library ignores this variable, because its dynamic rules are off. */
  public boolean lacksDynamicRules() {
    return VariableQuirks.needsDynamicRules(name())
        && find(reply.tuning(), VariableQuirks.DYNAMIC_RULES)
            .filter(rules -> rules.read().elements()[0] == 0)
            .isPresent();
  }

  private Effect delayed(String text) {
    boolean ignored = lacksDynamicRules();
    if (NOTED.add(name()) && Notices.rank() <= 0) {
      String rules = VariableQuirks.DYNAMIC_RULES;
      Notices.print(
          ignored
              ? "the library ignores %s, and would give it only to new communicators, because %s is"
                      .formatted(name(), rules)
                  + (" false. " + wayToSet(rules, "true"))
              : "only new communicators, windows and files see the new value of %s. Use a duplicate. %s"
                  .formatted(name(), wayToSet(name(), text)));
    }
    return ignored ? Effect.IGNORED : Effect.NEW_OBJECTS;
  }

  private MpiException tooLate(Call call, String reason, String text) {
    String refusal = name() + " cannot be written now: " + reason + ". ";
    return call.refuse(ErrorClass.READ_ONLY, refusal + wayToSet(name(), text));
  }

  private static String wayToSet(String name, String text) {
    return String.format(
        "To set it from the start, use Mpi.builder().variable(\"%1$s\", \"%2$s\"), the line '%1$s ="
            + " %2$s' in the file that GANGWAY_PROFILE names, or %3$s=%2$s in the environment",
        name, text, VariableQuirks.environmentNames(name).get(0));
  }

  private void requireStorage(Call call) {
    if (Quirk.FT_VERBOSE_HAS_NO_STORAGE.applies() && name().equals("mpi_ft_verbose")) {
      String instead = VariableQuirks.environmentNames(name()).get(0);
      String reason = "the library keeps no value for " + name() + "; set " + instead + " instead";
      throw call.refuse(ErrorClass.UNSUPPORTED_OPERATION, reason);
    }
  }

  private interface Use<T> {
    T apply(Call call, long handle, int count);
  }

  /** A handle lives for one call, so none outlasts its object or its component. */
  private <T> T withHandle(String operation, Use<T> use) {
    try (Call call = reply.tuning().call(operation)) {
      if (reply.type() == ValueType.OTHER) {
        throw call.refuse(ErrorClass.TYPE, name() + " has a type that MPI_T does not provide for");
      }
      Block count = call.out();
      long object = reply.objectAddress(call, owner);
      long handle =
          ToolInterface.ask(
              call,
              name(),
              out -> ToolCalls.controlOpen(reply.index(), object, out, count.address()));
      call.atClose(() -> ToolCalls.controlClose(handle));
      return use.apply(call, handle, count.asInt());
    }
  }
}
