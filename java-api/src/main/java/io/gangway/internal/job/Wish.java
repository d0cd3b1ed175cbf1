package io.gangway.internal.job;

import io.gangway.MpiException;
import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Host;
import io.gangway.internal.tools.Control;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.Reading;
import io.gangway.internal.tools.ToolInterface;
import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.AppliedSetting;
import io.gangway.tuning.AppliedSetting.Outcome;
import io.gangway.tuning.Scope;
import java.io.File;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A setting, and what the library has made of it. */
final class Wish {
  final Setting setting;

  // Both are known once the library has accepted the name and the value.
  private @Nullable Control variable;
  private @Nullable Reading value;

  /** Why the library does not have the setting; empty if nothing is known against it. */
  String refusal = "";

  /** Whether the setting names a file that this rank cannot read. */
  boolean lacksFile;

  Wish(Setting setting) {
    this.setting = setting;
  }

  /** Checks the name and the value against the library, and tells whether it takes them. */
  boolean resolve() {
    if (setting.isEnvironment()) {
      return findsItsFile();
    }
    Lifetime tuning = ToolInterface.open();
    try {
      Control found = Control.named(tuning, setting.name());
      if (found.scope() != Scope.CONSTANT) {
        if (!findsItsFile()) {
          return false;
        }
        value = found.parse(setting.value());
        variable = found;
        return true;
      }
      refusal = found.name() + " is a constant of " + Vendor.load() + ", and cannot be set";
    } catch (MpiException e) {
      refusal = e.reason();
    }
    refusal += VariableQuirks.familyHint(setting.name());
    return false;
  }

  /** Reading a file's name back shows nothing of whether the library could open the file. */
  private boolean findsItsFile() {
    if (VariableQuirks.namesRulesFile(setting.name())
        && !setting.value().isEmpty()
        && explicit().isEmpty()) {
      File file = new File(setting.value()).getAbsoluteFile();
      lacksFile = !file.isFile() || !file.canRead();
      if (lacksFile) {
        String fault = file.exists() ? "is not a readable file" : "does not exist";
        refusal =
            "%s names %s, which %s on %s. Every rank's host must have it"
                .formatted(setting.name(), file, fault, Host.name());
      }
    }
    return !lacksFile;
  }

  /** Whether this is an {@code env.} setting, or the library has accepted it. */
  boolean isValid() {
    return !lacksFile && (setting.isEnvironment() || variable != null);
  }

  /** Returns the user's own environment entry for the variable, as {@code NAME=value}. */
  Optional<String> explicit() {
    // The JVM's copy of the environment has nothing of what Gangway sets.
    return environmentNames().stream()
        .filter(name -> System.getenv(name) != null)
        .map(name -> name + "=" + System.getenv(name))
        .findFirst();
  }

  /** The variable's type is not known yet, so only what is plainly a number is rewritten. */
  void export() {
    if (!setting.isEnvironment() && explicit().isEmpty()) {
      // 4k is a name, not a number, to the variables that choose an MTU.
      Optional<BigInteger> number =
          setting.name().endsWith("_mtu") ? Optional.empty() : Setting.integer(setting.value());
      NativeEnvironment.set(
          environmentName(), number.map(Object::toString).orElse(setting.value()));
    }
  }

  /** Writes the variable if it still differs, unless the user's environment sets it. */
  void write() {
    if (variable != null
        && variable.ignoresWrites()
        && !setting.value().equals(NativeEnvironment.get(environmentName()))) {
      refusal = ". It takes text only from the environment, or as env." + environmentName();
      return;
    }
    try {
      if (variable != null && explicit().isEmpty() && !holds()) {
        variable.write(setting.value());
      }
    } catch (MpiException e) {
      refusal =
          ". It had read its environment already: call Tuning.open after init, or use"
              + " GANGWAY_PROFILE";
    }
  }

  /** Returns the variable's value now; empty if there is none, or the library has withdrawn it. */
  Optional<Reading> current() {
    try {
      return Optional.ofNullable(variable).map(Control::read);
    } catch (MpiException withdrawn) {
      return Optional.empty();
    }
  }

  boolean holds() {
    return value != null && current().filter(value::isSameAs).isPresent();
  }

  /** Reads the setting back. Init may have changed or withdrawn the variable. */
  AppliedSetting verify() {
    String actual;
    if (setting.isEnvironment()) {
      actual = NativeEnvironment.get(setting.environmentName());
      if (VariableQuirks.isForeign(setting.environmentName())) {
        return applied(Outcome.UNUSED, "it is for MVAPICH2");
      } else if (setting.value().equals(actual)) {
        return applied(Outcome.UNVERIFIED, "MPI_T cannot read it back");
      }
    } else if (variable == null) {
      return applied(Outcome.NOT_TAKEN, refusal);
    } else if (Crowding.isPolled() && VariableQuirks.isForBlockingCollectives(variable.name())) {
      return applied(
          Outcome.UNUSED, "GANGWAY_COLLECTIVES=polled calls the non-blocking collectives instead");
    } else if (holds()) {
      return variable.lacksDynamicRules()
          ? applied(Outcome.UNUSED, "it needs " + VariableQuirks.DYNAMIC_RULES + " = true")
          : applied(Outcome.VERIFIED, "");
    } else {
      actual = current().map(Reading::toString).orElse(null);
      if (actual == null) {
        return applied(Outcome.UNUSED, "this job does not use its component");
      }
    }
    return explicit()
        .map(entry -> applied(Outcome.OVERRIDDEN, "the launcher or the environment sets " + entry))
        .orElse(applied(Outcome.NOT_TAKEN, "the library has '" + actual + "'" + refusal));
  }

  private AppliedSetting applied(Outcome outcome, String reason) {
    return new AppliedSetting(setting.name(), setting.value(), setting.origin(), outcome, reason);
  }

  private List<String> environmentNames() {
    return setting.isEnvironment()
        ? List.of(setting.environmentName())
        : VariableQuirks.environmentNames(setting.name());
  }

  String environmentName() {
    return environmentNames().get(0);
  }

  /** Returns the value in the one form that every library takes from the environment. */
  String environmentValue() {
    return variable == null || value == null
        ? setting.value()
        : value.nameIn(variable.choices()).orElseGet(value::toString);
  }
}
