package io.gangway.cli.vars;

import io.gangway.cli.vars.Comparison.Change;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints variables for people. */
final class Tables {
  /** A longer cell pushes the rest of its own row along, instead of widening every row. */
  private static final int WIDEST_NAME = 52;

  private static final int WIDEST_CELL = 22;
  private static final int SUMMARY_LENGTH = 70;

  private final PrintWriter out;

  Tables(PrintWriter out) {
    this.out = out;
  }

  void list(Snapshot snapshot) {
    out.printf(
        "%s: %d control variables, %d performance variables, %d event types%n",
        snapshot.library(),
        snapshot.control().size(),
        snapshot.performance().size(),
        snapshot.events().size());
    table(
        List.of("CONTROL VARIABLE", "VALUE", "DESCRIPTION"),
        snapshot.control().stream()
            .map(e -> List.of(e.name(), shown(e.valueText()), summary(e)))
            .toList());
    table(
        List.of("PERFORMANCE VARIABLE", "CLASS", "VALUE", "DESCRIPTION"),
        snapshot.performance().stream()
            .map(
                e ->
                    List.of(
                        e.name(),
                        Objects.requireNonNullElse(e.variableClass(), "-"),
                        e.valueText(),
                        summary(e)))
            .toList());
    table(
        List.of("EVENT TYPE", "DESCRIPTION"),
        snapshot.events().stream().map(e -> List.of(e.name(), summary(e))).toList());
  }

  void describe(Entry entry) {
    out.println(entry.name());
    field("Value", entry.value() == null ? null : shown(entry.valueText()));
    field("Type", entry.type());
    field("Choices", entry.choices() == null ? null : String.join(", ", entry.choices().keySet()));
    field("Scope", entry.scope());
    field("Class", entry.variableClass());
    field("Bound to", "none".equals(entry.binding()) ? null : entry.binding());
    field("Audience", entry.verbosity());
    field("Category", entry.category());
    field("In use", Boolean.FALSE.equals(entry.inUse()) ? "no" : null);
    if (entry.environment() != null) {
      field("To set it", entry.name() + " = VALUE in the file that GANGWAY_PROFILE names,");
      field("", "or " + entry.environment() + "=VALUE in the environment");
    }
    out.println();
    entry.description().lines().forEach(line -> out.println("  " + line));
  }

  private void field(String label, @Nullable String text) {
    if (text != null) {
      out.printf("  %-10s %s%n", label, text);
    }
  }

  void compare(Comparison comparison, String firstFile, String secondFile) {
    out.println("First:  " + firstFile + " (" + comparison.first() + ")");
    out.println("Second: " + secondFile + " (" + comparison.second() + ")");
    out.printf(
        "%d differ, %d only in the first, %d only in the second%n",
        comparison.changed().size(), comparison.onlyFirst().size(), comparison.onlySecond().size());
    changes(comparison.changed(), "FIRST", "SECOND");
    table(List.of("ONLY IN THE FIRST"), comparison.onlyFirst().stream().map(List::of).toList());
    table(List.of("ONLY IN THE SECOND"), comparison.onlySecond().stream().map(List::of).toList());
  }

  void changesFromDefaults(String library, List<Change> changes) {
    out.println(library + ": " + changes.size() + " control variables differ from the defaults");
    changes(changes, "DEFAULT", "VALUE");
  }

  private void changes(List<Change> changes, String first, String second) {
    table(
        List.of("CONTROL VARIABLE", first, second),
        changes.stream().map(c -> List.of(c.name(), shown(c.first()), shown(c.second()))).toList());
  }

  private static String shown(String value) {
    return value.isEmpty() ? "\"\"" : value;
  }

  private static String summary(Entry entry) {
    String line =
        (Boolean.FALSE.equals(entry.inUse()) ? "(not in use) " : "")
            + entry.description().lines().findFirst().orElse("");
    return line.length() <= SUMMARY_LENGTH ? line : line.substring(0, SUMMARY_LENGTH - 3) + "...";
  }

  private void table(List<String> heading, List<List<String>> body) {
    if (body.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>(body);
    rows.add(0, heading);
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < heading.size() - 1; i++) {
      int column = i;
      int widest = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      format
          .append("%-")
          .append(Math.min(widest, i == 0 ? WIDEST_NAME : WIDEST_CELL))
          .append("s  ");
    }
    String line = format + "%s";
    out.println();
    for (List<String> row : rows) {
      out.println(line.formatted(row.toArray()).replaceAll("\\p{Cntrl}", " ").stripTrailing());
    }
  }
}
