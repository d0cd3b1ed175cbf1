package io.gangway.tuning;

import io.gangway.MpiException;
import io.gangway.internal.core.Call;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.tools.Control;
import io.gangway.internal.tools.Reply;
import java.util.Map;

/** One of the library's settings ({@code MPI_T_cvar_get_info}). Any thread may use it. */
public final class ControlVariable extends Item {
  private final Control control;

  ControlVariable(Control control) {
    super(control.reply());
    this.control = control;
  }

  static ControlVariable of(Reply reply) {
    return new ControlVariable(new Control(reply));
  }

  /** Returns the type of its elements. */
  public ValueType type() {
    return reply.type();
  }

  /** Returns who may change it. */
  public Scope scope() {
    return control.scope();
  }

  /**
   * Returns the names that it takes, with their numbers; empty if it has none ({@code
   * MPI_T_enum_get_item}). The MPICH family lists them in the description, and they come from
   * there.
   */
  public Map<String, Long> enumeration() {
    return control.choices();
  }

  /** Returns the environment variable that sets it for any job on this library. */
  public String environmentName() {
    return VariableQuirks.environmentNames(name()).get(0);
  }

  /** Returns this variable for one communicator, window or other object of its {@link #binding}. */
  public ControlVariable boundTo(Object owner) {
    try (Call call = reply.tuning().call("MPI_T_cvar_handle_alloc")) {
      reply.objectAddress(call, owner);
      return new ControlVariable(new Control(reply, control.labels(), owner));
    }
  }

  /**
   * Returns its value now ({@code MPI_T_cvar_read}).
   *
   * @throws MpiException if the library has withdrawn it, as Open MPI does at init with the
   *     variables of components that the job does not use
   */
  public Value read() {
    return new Value(control.read());
  }

  /**
   * Returns the value that a text stands for, as a profile would read it, and writes nothing.
   *
   * @throws MpiException of class {@code ARGUMENT}, saying what the variable takes
   */
  public Value parse(String text) {
    return new Value(control.parse(text));
  }

  /** Writes an integer; see {@link #write(String)}. */
  public Effect write(long value) {
    boolean largest = type() == ValueType.UNSIGNED_LONG && value == -1;
    return write(largest ? Long.toUnsignedString(value) : Long.toString(value));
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
    return control.write(text);
  }
}
