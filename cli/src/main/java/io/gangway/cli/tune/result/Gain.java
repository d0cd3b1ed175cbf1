package io.gangway.cli.tune.result;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * The share of a reference's time that a candidate saves, from pairs of neighbouring runs.
 *
 * @param low the lower end of its 95% confidence interval
 * @param baselineSeconds the geometric mean of the reference's runs
 */
public record Gain(
    double gain, double low, double high, int pairs, double baselineSeconds, double tunedSeconds) {
  /** Student's t on the logarithms of the pairs' ratios. */
  public static Gain of(double[] baseline, double[] tuned) {
    SummaryStatistics ratios = new SummaryStatistics();
    for (int i = 0; i < baseline.length; i++) {
      ratios.addValue(Math.log(tuned[i] / baseline[i]));
    }
    double t = new TDistribution(baseline.length - 1).inverseCumulativeProbability(0.975);
    double margin = t * ratios.getStandardDeviation() / Math.sqrt(baseline.length);
    double mean = ratios.getMean();
    return new Gain(
        -Math.expm1(mean),
        -Math.expm1(mean + margin),
        -Math.expm1(mean - margin),
        baseline.length,
        StatUtils.geometricMean(baseline),
        StatUtils.geometricMean(tuned));
  }
}
