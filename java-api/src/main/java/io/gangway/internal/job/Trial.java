package io.gangway.internal.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Notices;
import io.gangway.internal.tools.Control;
import io.gangway.internal.tools.ToolInterface;
import io.gangway.internal.trace.Regions;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.internal.tuning.TrialProtocol.Verdict;
import io.gangway.tuning.AppliedSetting;
import io.gangway.tuning.AppliedSetting.Outcome;
import io.gangway.tuning.Scope;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A rank's part in one of {@code gangway tune}'s runs. */
final class Trial extends Applier {
  private static final int NAMED_REGIONS = 12;

  /** The region to measure, or empty for the time from init to shutdown. */
  private final String region;

  private final boolean percentile;

  /** What to check against the library without setting it. */
  private final List<Wish> questions;

  private final Durations durations = new Durations();
  private final Set<String> otherRegions = ConcurrentHashMap.newKeySet();
  private String problem = "";
  private long start;

  private Trial(List<String> request, List<Setting> all, int set, Map<String, String> variables) {
    super(new Profile(null, all.subList(0, set)), variables);
    region = request.get(1);
    percentile = Boolean.parseBoolean(request.get(2));
    questions = all.stream().skip(set).map(Wish::new).toList();
  }

  /** A request is a format, a region, a measure and a count; then its settings and questions. */
  static Trial of(List<String> request, Map<String, String> variables) {
    if (!request.get(0).equals(TrialProtocol.FORMAT)) {
      throw new IllegalStateException("This job and gangway tune are different Gangway versions");
    }
    List<Setting> all = new ArrayList<>();
    for (int i = 4; i < request.size(); i += 3) {
      all.add(Setting.of(request.get(i), request.get(i + 1), request.get(i + 2)));
    }
    return new Trial(request, all, Integer.parseInt(request.get(3)), variables);
  }

  @Override
  void beforeInit() {
    apply();
    rehearse();
    // Only before init can an unknown variable be told from one that the job does not use.
    for (Wish question : questions) {
      // The nearest names take a while to find, and nobody reads them for a built-in line.
      if (!question.setting.origin().startsWith(TrialProtocol.BUILT_IN + ":")
          || Control.find(ToolInterface.open(), question.setting.name()).isPresent()) {
        question.resolve();
      }
    }
  }

  /**
   * Applies settings that change nothing. Applying any setting loads classes that the job would
   * otherwise load while it is measured, which would give every candidate a lead on the baseline.
   */
  private static void rehearse() {
    List<Setting> idle = new ArrayList<>(List.of(Setting.of("env.GANGWAY_TRIAL", "1", "")));
    Control.find(ToolInterface.open(), VariableQuirks.harmless())
        .filter(variable -> variable.scope() != Scope.CONSTANT)
        .ifPresent(
            variable -> idle.add(Setting.of(variable.name(), variable.read().toString(), "")));
    Applier applier = new Applier(new Profile(null, idle), Map.of());
    applier.apply();
    applier.notices();
  }

  @Override
  void afterInit(int rank, int ranks) {
    verify();
    for (AppliedSetting applied : outcomes) {
      // A component may be out of use on some ranks only, which is no fault of the candidate.
      boolean failed =
          applied.outcome() == Outcome.OVERRIDDEN || applied.outcome() == Outcome.NOT_TAKEN;
      if (failed && profile.settings().stream().anyMatch(s -> s.name().equals(applied.name()))) {
        problem = applied.name() + ": " + applied.reason();
      }
    }
    if (rank == 0) {
      questions.forEach(this::answer);
    }
    if (!region.isEmpty()) {
      Regions.measureWith(this::ended);
    }
    start = System.nanoTime();
  }

  private void answer(Wish question) {
    Setting asked = question.setting;
    String name = asked.name();
    if (!question.isValid()) {
      String refusal = asked.origin() + ": " + question.refusal;
      String reason = question.refusal.isEmpty() ? "the library has no " + name : refusal;
      print("answer", name, asked.value(), Verdict.INVALID, reason, "", "");
      return;
    }
    boolean unused =
        asked.isEnvironment()
            ? VariableQuirks.isForeign(asked.environmentName())
                || (name.startsWith("env.UCX_") && ToolInterface.loadedFiles("/libucp.").isEmpty())
            : question.current().isEmpty();
    String reason = question.explicit().map("the command sets "::concat).orElse("");
    if (unused || isSetByBuilder(name)) {
      reason = (unused ? "the job does not use " : "the job's builder sets ") + name;
    }
    Verdict verdict =
        question.holds() ? Verdict.CURRENT : reason.isEmpty() ? Verdict.USABLE : Verdict.POINTLESS;
    String variable = question.environmentName();
    print("answer", name, asked.value(), verdict, reason, variable, question.environmentValue());
  }

  private void ended(String name, long nanos) {
    if (name.equals(region)) {
      durations.add(nanos);
    } else if (otherRegions.size() < NAMED_REGIONS) {
      otherRegions.add(name);
    }
  }

  @Override
  void beforeFinalize() {
    long nanos = System.nanoTime() - start;
    if (!region.isEmpty()) {
      nanos = percentile ? durations.percentile99() : durations.total();
    }
    String regions = String.join("\n", otherRegions);
    print("measurement", Notices.rank(), Vendor.load(), nanos, regions, problem);
  }

  /** One write to the descriptor itself, since the job may have replaced {@code System.out}. */
  private static void print(Object... report) {
    byte[] line = (TrialProtocol.line(report) + "\n").getBytes(US_ASCII);
    try {
      new FileOutputStream(FileDescriptor.out).write(line);
    } catch (IOException e) {
      throw new UncheckedIOException("gangway tune needs the job's standard output", e);
    }
  }
}
