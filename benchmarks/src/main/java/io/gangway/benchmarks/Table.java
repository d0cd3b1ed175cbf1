package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Mpi;
import java.util.Locale;
import java.util.regex.Pattern;

/** One library's column of a suite's table, which {@code scripts/lib/table.awk} puts together. */
final class Table {
  /** The target of a row that has none. */
  static final double NO_TARGET = 0;

  private static final Pattern ONLY = Pattern.compile(System.getProperty("bench.only", ""));

  private final boolean prints;

  Table(Communicator world) {
    prints = world.rank() == 0;
    line("library", Mpi.library().toString());
  }

  /** Whether the user has chosen this row. */
  static boolean wants(String row) {
    return ONLY.matcher(row).find();
  }

  /**
   * Adds a cell.
   *
   * @param target the highest acceptable figure
   * @param note what stands in brackets after the figure
   * @param detail what is shown only in a table of one library
   */
  void cell(String row, double target, double figure, String note, String detail) {
    line("cell", row, target == NO_TARGET ? "" : decimal(target), decimal(figure), note, detail);
  }

  static String decimal(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  /** Prints the fields, on rank 0 alone. */
  void line(String... fields) {
    if (prints) {
      System.out.println(String.join("\t", fields));
    }
  }
}
