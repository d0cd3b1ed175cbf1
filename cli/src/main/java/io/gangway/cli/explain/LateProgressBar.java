package io.gangway.cli.explain;

import io.gangway.cli.Terminal;
import java.util.function.DoubleConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error that appears only on a terminal, and once the work has proved
 * long.
 */
final class LateProgressBar implements DoubleConsumer, AutoCloseable {
  private static final long DELAY_NANOS = 1_000_000_000;
  private static final int STEPS = 100;

  private final boolean wanted = Terminal.showsErrors();
  private final long started = System.nanoTime();
  private @Nullable ProgressBar bar;

  @Override
  public void accept(double done) {
    if (wanted && bar == null && done < 1 && System.nanoTime() - started > DELAY_NANOS) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Explaining")
              .setInitialMax(STEPS)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(250)
              .hideEta()
              .build();
    }
    if (bar != null) {
      bar.stepTo(Math.round(done * STEPS));
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
