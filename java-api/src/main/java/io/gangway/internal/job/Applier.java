package io.gangway.internal.job;

import io.gangway.MpiException;
import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Host;
import io.gangway.internal.tuning.Literals;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.AppliedSetting;
import io.gangway.tuning.AppliedSetting.Outcome;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives the library a profile's and a builder's settings, and reads them back.
 *
 * <p>Open MPI refuses MPI_T writes to most variables but reads them from the environment, once,
 * when MPI_T or MPI starts. The MPICH family takes any write before init, and aborts on a bad value
 * in the environment. So the first gets the environment, and both get a write of what still
 * differs.
 */
final class Applier {
  private static final String BUILDER = "the builder";

  private final Profile profile;
  private final Map<String, Setting> settings = new LinkedHashMap<>();
  private final Map<String, Wish> wishes = new HashMap<>();

  /** Why the library has none of a setting, where that is not an error. */
  private final Map<String, String> refusals = new HashMap<>();

  private String library = "";
  private boolean applied;
  private volatile List<AppliedSetting> outcomes = List.of();

  /** Sets the {@code env.} lines at once, since libraries such as UCX read them as they load. */
  Applier(Profile profile, Map<String, String> variables) {
    this.profile = profile;
    profile.settings().forEach(setting -> settings.put(setting.name(), setting));
    try {
      variables.forEach(
          (name, value) -> {
            Setting setting = Setting.of(name, value, BUILDER);
            settings.put(setting.name(), setting);
          });
    } catch (IllegalArgumentException e) {
      throw Wish.refusal(String.valueOf(e.getMessage()));
    }
    for (Setting setting : settings.values()) {
      if (setting.isEnvironment()) {
        NativeEnvironment.set(setting.environmentName(), setting.value());
      }
    }
  }

  static Profile read(@Nullable String file) {
    try {
      return file == null ? new Profile(null, List.of()) : Profile.read(Path.of(file));
    } catch (NoSuchFileException e) {
      throw Wish.refusal(
          "the profile "
              + Path.of(e.getFile()).toAbsolutePath()
              + " does not exist on "
              + Host.name()
              + ". Every rank's host must have it");
    } catch (IOException e) {
      throw Wish.refusal("the profile " + file + " cannot be read: " + e);
    } catch (IllegalArgumentException e) {
      throw Wish.refusal(String.valueOf(e.getMessage()));
    }
  }

  private List<Setting> variables() {
    return settings.values().stream().filter(setting -> !setting.isEnvironment()).toList();
  }

  /** Sets the control variables. A bad one is an error, unless the profile is for another MPI. */
  void apply() {
    library = Vendor.load().toString();
    if (VariableQuirks.isOpenMpi(library)) {
      variables().stream().filter(this::isOurs).forEach(Applier::export);
    }
    resolve(true);
    for (Wish wish : wishes.values()) {
      if (isOurs(wish.setting()) && !wish.current().equals(Optional.of(wish.value()))) {
        write(wish);
      }
    }
    verify();
  }

  private boolean isOurs(Setting setting) {
    return Wish.explicit(setting, library).isEmpty();
  }

  /** The variable's type is not known yet, so only what is plainly a number is rewritten. */
  private static void export(Setting setting) {
    // 4k is a name, not a number, to the variables that choose an MTU.
    String value =
        Literals.integer(setting.value())
            .filter(number -> !setting.name().endsWith("_mtu"))
            .map(Object::toString)
            .orElse(setting.value());
    NativeEnvironment.set(Setting.OPEN_MPI_PREFIX + setting.name(), value);
  }

  private void write(Wish wish) {
    try {
      wish.variable().write(wish.setting().value());
    } catch (MpiException e) {
      refusals.put(
          wish.setting().name(),
          ". It had read its environment already: call Tuning.open after init, or use"
              + " GANGWAY_PROFILE");
    }
  }

  private void resolve(boolean strict) {
    applied = true;
    if (variables().isEmpty()) {
      return;
    }
    Tuning tuning = Tuning.open();
    for (Setting setting : variables()) {
      try {
        wishes.put(setting.name(), Wish.of(setting, tuning, library));
      } catch (MpiException e) {
        if (strict && !(isForAnotherLibrary() && profile.settings().contains(setting))) {
          throw e;
        }
        refusals.put(setting.name(), e.reason().substring(setting.origin().length() + 2));
      }
    }
  }

  private boolean isForAnotherLibrary() {
    String meant = profile.library();
    // "Open MPI" and "Open MPI 4.1" both cover Open MPI 4.1.4.
    return meant != null
        && !(library.regionMatches(true, 0, meant, 0, meant.length())
            && library.substring(meant.length()).matches("([ .].*)?"));
  }

  /** Reads every setting back. Init may have changed or withdrawn a variable. */
  void verify() {
    if (!applied) {
      // Native code has started MPI, so there was no moment before init.
      library = Vendor.load().toString();
      resolve(false);
    }
    outcomes = settings.values().stream().map(this::outcome).toList();
  }

  private AppliedSetting outcome(Setting setting) {
    Optional<String> explicit = Wish.explicit(setting, library);
    String refusal = refusals.getOrDefault(setting.name(), "");
    String actual;
    if (setting.isEnvironment()) {
      actual = NativeEnvironment.get(setting.environmentName());
      if (setting.value().equals(actual)) {
        return applied(setting, Outcome.UNVERIFIED, "MPI_T cannot read it back");
      }
    } else {
      Wish wish = wishes.get(setting.name());
      if (wish == null) {
        return applied(setting, Outcome.NOT_TAKEN, refusal);
      }
      Optional<Value> current = wish.current();
      if (current.isEmpty()) {
        return applied(setting, Outcome.UNUSED, "this job does not use its component");
      }
      if (current.get().equals(wish.value())) {
        return VariableQuirks.isIgnored(setting.name(), Tuning.open())
            ? applied(
                setting, Outcome.UNUSED, "it needs " + VariableQuirks.DYNAMIC_RULES + " = true")
            : applied(setting, Outcome.VERIFIED, "");
      }
      actual = current.get().toString();
    }
    return explicit.isPresent()
        ? applied(
            setting, Outcome.OVERRIDDEN, "the launcher or the environment sets " + explicit.get())
        : applied(setting, Outcome.NOT_TAKEN, "the library has '" + actual + "'" + refusal);
  }

  private static AppliedSetting applied(Setting setting, Outcome outcome, String reason) {
    return new AppliedSetting(setting.name(), setting.value(), setting.origin(), outcome, reason);
  }

  boolean isSetByBuilder(String name) {
    Setting setting = settings.get(name);
    return setting != null && setting.origin().equals(BUILDER);
  }

  List<AppliedSetting> outcomes() {
    return outcomes;
  }

  /** Returns a sentence for everything that is not simply as asked. */
  List<String> notices() {
    List<String> notices = new ArrayList<>();
    if (settings.isEmpty()) {
      notices.add("the profile sets nothing");
    }
    if (isForAnotherLibrary()) {
      notices.add(
          "the profile was made for "
              + profile.library()
              + ", but this job runs on "
              + library
              + ". The settings that this library has are applied; tune again for it");
    }
    for (AppliedSetting setting : outcomes) {
      String verdict =
          switch (setting.outcome()) {
            case VERIFIED -> "";
            case UNVERIFIED -> " is set, but unverified: ";
            case OVERRIDDEN -> " is overridden: ";
            case UNUSED -> " has no effect: ";
            case NOT_TAKEN -> " did not take: ";
          };
      if (!verdict.isEmpty()) {
        notices.add(
            String.format(
                "%s: %s = %s%s%s",
                setting.origin(), setting.name(), setting.value(), verdict, setting.reason()));
      }
    }
    return notices;
  }
}
