package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.junit.MpiLauncher;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class PipelineTest {
  @Test
  void twoRanksMatchASerialRun() {
    double[] signal = new double[Pipeline.SAMPLES];
    double sum = 0;
    for (int number = 0; number < 2 * Pipeline.SIGNALS_PER_BATCH; number++) {
      Pipeline.simulate(signal, number);
      sum += Pipeline.smooth(signal);
    }

    assertThat(
            MpiLauncher.all()
                .get(0)
                .job()
                .java(2, Pipeline.class, "2")
                .run()
                .assertSuccess()
                .stdout())
        .contains(String.format(Locale.ROOT, "2 batches, checksum %.6f", sum));
  }
}
