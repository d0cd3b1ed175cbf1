package io.gangway.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.gangway.MpiException;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.trace.Regions;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialReport;
import io.gangway.internal.tuning.TrialReport.Answer;
import io.gangway.internal.tuning.TrialReport.Measurement;
import io.gangway.internal.tuning.TrialReport.Verdict;
import io.gangway.internal.tuning.TrialRequest;
import io.gangway.tuning.AppliedSetting;
import io.gangway.tuning.AppliedSetting.Outcome;
import io.gangway.tuning.Scope;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A rank's part in one of {@code gangway tune}'s runs. */
final class Trial implements Regions.Listener {
  private static final int NAMED_REGIONS = 12;

  private final TrialRequest request;
  private final Durations durations = new Durations();
  private final Set<String> otherRegions = ConcurrentHashMap.newKeySet();
  private final Map<Setting, Wish> valid = new HashMap<>();
  private final Map<Setting, String> invalid = new HashMap<>();
  private int rank;
  private String library = "";
  private String problem = "";
  private long start;

  Trial(TrialRequest request) {
    this.request = request;
  }

  Profile profile() {
    return new Profile(null, request.settings());
  }

  void beforeInit() {
    library = Vendor.load().toString();
    rehearse();
    // Only before init can an unknown variable be told from one that the job does not use.
    for (Setting question : request.questions()) {
      if (!question.isEnvironment()) {
        check(question, Tuning.open());
      }
    }
  }

  /**
   * Applies settings that change nothing. Applying any setting loads classes that the job would
   * otherwise load while it is measured, which would give every candidate a lead on the baseline.
   */
  private void rehearse() {
    List<Setting> idle = new ArrayList<>(List.of(Setting.of("env.GANGWAY_TRIAL", "1", "")));
    String name =
        VariableQuirks.isOpenMpi(library) ? "mpi_param_check" : "MPIR_CVAR_PRINT_ERROR_STACK";
    Tuning.open()
        .findControlVariable(name)
        .filter(variable -> variable.scope() != Scope.CONSTANT)
        .ifPresent(variable -> idle.add(Setting.of(name, variable.read().toString(), "")));
    Applier applier = new Applier(new Profile(null, idle), Map.of());
    applier.apply();
    applier.notices();
  }

  private void check(Setting question, Tuning tuning) {
    try {
      // The nearest names take a while to find, and nobody reads them for a built-in line.
      if (!question.origin().startsWith(TrialRequest.BUILT_IN + ":")
          || tuning.findControlVariable(question.name()).isPresent()) {
        valid.put(question, Wish.of(question, tuning, library));
      }
    } catch (MpiException e) {
      invalid.put(question, e.reason());
    }
  }

  void afterInit(int worldRank, Applier applier) {
    rank = worldRank;
    library = Vendor.load().toString();
    for (AppliedSetting applied : applier.outcomes()) {
      for (Setting asked : request.settings()) {
        // A component may be out of use on some ranks only, which is no fault of the candidate.
        boolean took =
            applied.outcome() != Outcome.OVERRIDDEN && applied.outcome() != Outcome.NOT_TAKEN;
        if (asked.name().equals(applied.name()) && !took) {
          problem = asked.name() + ": " + applied.reason();
        }
      }
    }
    if (rank == 0) {
      request.questions().forEach(question -> print(answer(question, applier)));
    }
    if (!request.region().isEmpty()) {
      Regions.listen(this);
    }
    start = System.nanoTime();
  }

  private Answer answer(Setting question, Applier applier) {
    Wish wish = valid.get(question);
    String name = question.name();
    if (wish == null && !question.isEnvironment()) {
      String reason = invalid.getOrDefault(question, "the library has no " + name);
      return new Answer(name, question.value(), Verdict.INVALID, reason, "", "");
    }
    Optional<Value> current = wish == null ? Optional.empty() : wish.current();
    boolean unused =
        wish == null
            ? name.startsWith("env.UCX_") && ToolInterface.loadedFiles("/libucp.").isEmpty()
            : current.isEmpty();
    String fixed =
        applier.isSetByBuilder(name)
            ? "the job's builder sets " + name
            : Wish.explicit(question, library).map("the command sets "::concat).orElse("");
    Verdict verdict = unused || !fixed.isEmpty() ? Verdict.POINTLESS : Verdict.USABLE;
    if (wish != null && current.equals(Optional.of(wish.value()))) {
      verdict = Verdict.CURRENT;
    }
    return new Answer(
        name,
        question.value(),
        verdict,
        unused ? "the job does not use " + name : fixed,
        wish == null ? question.environmentName() : wish.variable().environmentName(),
        wish == null ? question.value() : wish.environmentValue());
  }

  @Override
  public void ended(String name, long startNanos, long endNanos) {
    if (name.equals(request.region())) {
      durations.add(endNanos - startNanos);
    } else if (otherRegions.size() < NAMED_REGIONS) {
      otherRegions.add(name);
    }
  }

  void report() {
    long nanos = System.nanoTime() - start;
    if (!request.region().isEmpty()) {
      nanos = request.percentile() ? durations.percentile99() : durations.total();
    }
    print(new Measurement(rank, library, nanos, String.join("\n", otherRegions), problem));
  }

  /** One write to the descriptor itself, since the job may have replaced {@code System.out}. */
  private static void print(TrialReport report) {
    try {
      new FileOutputStream(FileDescriptor.out).write((report.line() + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException("gangway tune needs the job's standard output", e);
    }
  }
}
