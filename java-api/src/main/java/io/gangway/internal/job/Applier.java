package io.gangway.internal.job;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.load.Forwarding;
import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.internal.core.Crowding;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Host;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.tools.ToolInterface;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.tuning.AppliedSetting;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives the library a profile's and a builder's settings, and reads them back.
 *
 * <p>Open MPI refuses MPI_T writes to most variables but reads them from the environment, once,
 * when MPI_T or MPI starts. The MPICH family takes any write before init, and aborts on a bad value
 * in the environment. So the first gets the environment, and both get a write of what still
 * differs. Only the name of a rules file must reach the MPICH family through the environment too.
 */
sealed class Applier permits Trial {
  private static final String BUILDER = "the builder";
  private static final String PROFILE_VARIABLE = "GANGWAY_PROFILE";

  final Profile profile;
  private final Map<String, Wish> wishes = new LinkedHashMap<>();
  private boolean applied;
  volatile List<AppliedSetting> outcomes = List.of();

  /** Sets the {@code env.} lines at once, since libraries such as UCX read them as they load. */
  Applier(Profile profile, Map<String, String> variables) {
    this.profile = profile;
    List<Setting> settings = new ArrayList<>(profile.settings());
    variables.forEach((name, value) -> settings.add(Setting.of(name, value, BUILDER)));
    settings.forEach(setting -> wishes.put(setting.name(), new Wish(setting)));
    for (Wish wish : wishes.values()) {
      if (wish.setting.isEnvironment()) {
        NativeEnvironment.set(wish.environmentName(), wish.setting.value());
      }
    }
  }

  /** A search's result will replace the job's profile, so the runs of a trial go without it. */
  static Applier of(@Nullable String trial, @Nullable String file, Map<String, String> variables) {
    try {
      if (trial != null) {
        return Trial.of(TrialProtocol.unpack(trial), variables);
      }
      return new Applier(
          file == null ? new Profile(null, List.of()) : Profile.read(Path.of(file)), variables);
    } catch (NoSuchFileException e) {
      throw refusal(
          "the profile %s does not exist on %s. Every rank's host must have it"
              .formatted(Path.of(e.getFile()).toAbsolutePath(), Host.name()));
    } catch (IOException e) {
      throw refusal("the profile " + file + " cannot be read: " + e);
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private static MpiException refusal(String reason) {
    return Errors.refuse("Mpi.init", ErrorClass.ARGUMENT, reason);
  }

  /** Sets the control variables. A bad one is an error, unless the profile is for another MPI. */
  final void apply() {
    List<Wish> suitable = new ArrayList<>();
    for (Wish wish : wishes.values()) {
      boolean namesRules = profile.hasRules() && VariableQuirks.namesRulesFile(wish.setting.name());
      // The MPICH family aborts on a rules file that names an algorithm which it lacks.
      if (namesRules && isForeign(wish.setting)) {
        wish.refusal = "the rules are for " + profile.library();
      } else {
        suitable.add(wish);
      }
    }
    for (Wish wish : suitable) {
      if (Quirk.WRITES_BEFORE_INIT_FAIL.applies()
          || (Quirk.TEXT_IS_READ_FROM_THE_ENVIRONMENT.applies()
              && VariableQuirks.namesRulesFile(wish.setting.name())
              && !ToolInterface.isOpen())) {
        wish.export();
      }
    }
    applied = true;
    for (Wish wish : suitable) {
      if (!wish.resolve() && (wish.lacksFile || !isForeign(wish.setting))) {
        throw refusal(wish.setting.origin() + ": " + wish.refusal);
      }
    }
    wishes.values().forEach(Wish::write);
    verify();
  }

  private boolean isForeign(Setting setting) {
    return isForAnotherLibrary() && profile.settings().contains(setting);
  }

  private boolean isForAnotherLibrary() {
    return profile.library() != null && !Vendor.load().isCoveredBy(profile.library());
  }

  final void verify() {
    if (!applied) {
      // Native code has started MPI, so there was no moment before init.
      applied = true;
      wishes.values().forEach(Wish::resolve);
    }
    outcomes = wishes.values().stream().map(Wish::verify).toList();
  }

  void beforeInit() {
    if (choosesAlgorithms() && Settings.variablesUsed().contains(PROFILE_VARIABLE)) {
      String keptBack = Forwarding.warning(List.of(PROFILE_VARIABLE));
      if (keptBack != null) {
        throw refusal("ranks that lack the profile's rules would hang a collective. " + keptBack);
      }
    }
    apply();
  }

  private boolean choosesAlgorithms() {
    return profile.hasRules() && !profile.settings().isEmpty() && !isForAnotherLibrary();
  }

  void afterInit(int rank, int ranks) {
    verify();
    if (rank == 0) {
      notices().forEach(Notices::print);
      if (choosesAlgorithms()) {
        tellOfUnsuitedRules(ranks);
      }
    }
  }

  private void tellOfUnsuitedRules(int ranks) {
    if (ranks != profile.ranks()) {
      Notices.print(
          "the profile was made for %s ranks, but this job has %s. Tune again for that number"
              .formatted(profile.ranks(), ranks));
    }
    if (Crowding.isPolled()) {
      Notices.print(
          "the profile's rules have no effect: they are for the library's blocking collectives,"
              + " which GANGWAY_COLLECTIVES=polled replaces");
    }
  }

  void beforeFinalize() {}

  final boolean isSetByBuilder(String name) {
    Wish wish = wishes.get(name);
    return wish != null && wish.setting.origin().equals(BUILDER);
  }

  /** Returns a sentence for everything that is not simply as asked. */
  final List<String> notices() {
    List<String> notices = new ArrayList<>();
    if (wishes.isEmpty()) {
      notices.add("the profile sets nothing");
    }
    if (isForAnotherLibrary()) {
      notices.add(
          "the profile was made for %s, but this job runs on %s."
                  .formatted(profile.library(), Vendor.load())
              + " The settings that this library has are applied; tune again for it");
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
        String asked = setting.origin() + ": " + setting.name() + " = " + setting.value();
        notices.add(asked + verdict + setting.reason());
      }
    }
    return notices;
  }
}
