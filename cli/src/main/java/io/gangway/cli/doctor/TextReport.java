package io.gangway.cli.doctor;

import io.gangway.bridge.load.Abi;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a diagnosis for people. */
final class TextReport {
  private final PrintWriter out;

  TextReport(PrintWriter out) {
    this.out = out;
  }

  void print(Diagnosis diagnosis) {
    out.printf(
        "Gangway %s on Java %s, %s%n", diagnosis.gangway(), diagnosis.java(), diagnosis.platform());
    row("host", diagnosis.host());
    row("shims", list(diagnosis.shims().stream().map(Abi::title)));

    heading("Launchers, each with the library that its ranks get by default");
    diagnosis.launchers().forEach(this::launcher);
    if (diagnosis.launchers().isEmpty()) {
      out.println("  none on PATH");
    }

    if (diagnosis.chosen() != null) {
      chosen(diagnosis.chosen());
    }
    if (diagnosis.network() != null) {
      network(diagnosis.network());
    }
    arrays(diagnosis.arrays());
    if (!diagnosis.warnings().isEmpty()) {
      heading("Warnings");
      diagnosis.warnings().forEach(warning -> out.println("  - " + warning));
    }
    if (diagnosis.error() != null) {
      heading(diagnosis.error());
    }
    out.flush();
  }

  private void launcher(Diagnosis.Launcher launcher) {
    out.println("  " + launcher.path() + " (" + launcher.family().title() + ")");
    out.println("    " + Objects.requireNonNullElse(launcher.library(), "no library beside it"));
    if (launcher.standardAbiLibrary() != null) {
      out.println("    " + launcher.standardAbiLibrary() + " (if GANGWAY_LIBMPI names it)");
    }
  }

  private void chosen(Diagnosis.Chosen chosen) {
    heading(
        "Chosen: %s %s, which implements MPI %s"
            .formatted(chosen.name(), chosen.version(), chosen.standardVersion()));
    row("library", chosen.library() + " (" + chosen.abi().title() + ")");
    row("because", chosen.reason());
    row("launcher", Objects.requireNonNullElse(chosen.launcher(), "none on PATH belongs to it"));
    row("extras", features(chosen.features(), true));
    row("lacks", features(chosen.features(), false));
    heading("Quirks: faults that this library may have, each with what Gangway does about it");
    chosen.quirks().forEach(this::quirk);
  }

  private void quirk(Diagnosis.Workaround quirk) {
    out.println("  - " + quirk.fault());
    out.println("    " + quirk.cure());
    if (quirk.report() != null) {
      out.println("    " + quirk.report());
    }
  }

  private void network(NetworkPlan plan) {
    heading("Networks: the library's thread level, and the overrun guard");
    row("threads", plan.threadLevel() + ", " + plan.threadLevelReason());
    row("guard", (plan.overrunGuard() ? "on, " : "off, ") + plan.overrunGuardReason());
  }

  private void arrays(Diagnosis.Arrays arrays) {
    heading("Arrays in a program with several threads (direct buffers are never copied)");
    row("here", arrays.pinned() ? "pinned" : "copied");
    row("one core", (arrays.pinnedOnOneCore() ? "pinned" : "copied") + ", in a rank bound to it");
    if (!arrays.pinned() || !arrays.pinnedOnOneCore()) {
      out.println("  By default, a program with one thread has its large arrays pinned. Beside");
      out.println("  other threads, that needs JDK 22 or later with -XX:+UseG1GC.");
    }
  }

  private static String features(Map<String, Boolean> features, boolean supported) {
    return list(
        features.entrySet().stream()
            .filter(feature -> feature.getValue() == supported)
            .map(feature -> feature.getKey().toLowerCase(Locale.ROOT).replace('_', ' ')));
  }

  private static String list(Stream<String> items) {
    String text = items.collect(Collectors.joining(", "));
    return text.isEmpty() ? "none" : text;
  }

  private void heading(String text) {
    out.println();
    out.println(text);
  }

  private void row(String label, String value) {
    out.printf("  %-10s%s%n", label, value);
  }
}
