package io.gangway.internal.job;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.Scope;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import io.gangway.tuning.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A setting of a control variable, once the library has been asked about its name and value. */
record Wish(Setting setting, ControlVariable variable, Value value) {
  /**
   * Checks a setting against the library.
   *
   * @throws MpiException naming the setting's origin, and the nearest names or the allowed values
   */
  static Wish of(Setting setting, Tuning tuning, String library) {
    try {
      ControlVariable variable = tuning.controlVariable(setting.name());
      if (variable.scope() == Scope.CONSTANT) {
        throw refusal(variable + " is a constant of " + library + ", and cannot be set");
      }
      return new Wish(setting, variable, variable.parse(setting.value()));
    } catch (MpiException e) {
      throw refusal(setting.origin() + ": " + e.reason() + familyHint(setting.name(), library));
    }
  }

  static MpiException refusal(String reason) {
    return Errors.refuse("Mpi.init", ErrorClass.ARGUMENT, reason);
  }

  private static String familyHint(String name, String library) {
    if (VariableQuirks.isOpenMpi(library)) {
      return name.startsWith(Setting.MPICH_PREFIX) ? " The name is for MPICH or MVAPICH." : "";
    }
    boolean foreign = name.matches("(btl|pml|mtl|coll|osc|smsc|opal|ompi|mpi)(_.*)?");
    return foreign ? " The name is for Open MPI." : "";
  }

  /** Returns the user's own environment entry for a setting's variable, as {@code NAME=value}. */
  static Optional<String> explicit(Setting setting, String library) {
    List<String> names =
        setting.isEnvironment()
            ? List.of(setting.environmentName())
            : VariableQuirks.environmentNames(library, setting.name());
    // The JVM's copy of the environment has nothing of what Gangway sets.
    return names.stream()
        .filter(name -> System.getenv(name) != null)
        .map(name -> name + "=" + System.getenv(name))
        .findFirst();
  }

  /** Returns the variable's value now; empty if the library has withdrawn it. */
  Optional<Value> current() {
    try {
      return Optional.of(variable.read());
    } catch (MpiException withdrawn) {
      return Optional.empty();
    }
  }

  /** Returns the value in the one form that every library takes from the environment. */
  String environmentValue() {
    if (value.type() != ValueType.INT || value.count() != 1) {
      return value.toString();
    }
    return variable.enumeration().entrySet().stream()
        .filter(item -> item.getValue() == value.asLong())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(value.toString());
  }
}
