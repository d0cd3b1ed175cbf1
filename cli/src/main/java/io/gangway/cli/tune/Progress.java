package io.gangway.cli.tune;

import io.gangway.cli.Terminal;
import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Shows how much of the budget a search has used. */
final class Progress implements AutoCloseable {
  private static final int BAR_COLUMNS = 79;

  private final PrintWriter err;
  private final boolean quiet;
  private final boolean draws;
  private final ProgressBar bar;
  private String announced = "";

  Progress(PrintWriter err, double budgetSeconds, boolean quiet) {
    this.err = err;
    this.quiet = quiet;
    boolean visible = !quiet && Terminal.showsErrors();
    draws = visible;
    bar =
        new ProgressBarBuilder()
            .setTaskName("Tuning")
            .setInitialMax(Math.max(1, (long) budgetSeconds))
            .setUnit(" s", 1)
            .hideEta()
            .setStyle(ProgressBarStyle.ASCII)
            .setConsumer(
                new DelegatingProgressBarConsumer(
                    line -> err.append(visible ? "\r" + line : "").flush(), BAR_COLUMNS))
            .build();
  }

  /** Moves the bar, which only a terminal gets. */
  void show(String stage, double usedSeconds) {
    bar.stepTo(Math.min((long) usedSeconds, bar.getMax())).setExtraMessage(stage);
  }

  /** Does the same, and gives a log file a line for each new stage. */
  void announce(String stage, double usedSeconds) {
    show(stage, usedSeconds);
    if (!quiet && !draws && !stage.equals(announced)) {
      err.println((long) usedSeconds + " of " + bar.getMax() + " s: " + stage);
      err.flush();
    }
    announced = stage;
  }

  @Override
  public void close() {
    bar.close();
    err.print(draws ? System.lineSeparator() : "");
    err.flush();
  }
}
