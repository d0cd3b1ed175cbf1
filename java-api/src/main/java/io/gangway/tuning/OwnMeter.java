package io.gangway.tuning;

import io.gangway.internal.core.Call;
import java.util.Arrays;

/** Gives one of Gangway's running totals the start, stop and reset of an MPI_T counter. */
final class OwnMeter implements Meter {
  private final OwnCounter counter;
  private long[] counted;
  private long[] lastTotals;
  private boolean running;

  OwnMeter(OwnCounter counter) {
    this.counter = counter;
    lastTotals = counter.totals().get();
    counted = new long[lastTotals.length];
  }

  private void update() {
    long[] totals = counter.totals().get();
    // The world's size is not known before init.
    counted = Arrays.copyOf(counted, totals.length);
    long[] earlier = Arrays.copyOf(lastTotals, totals.length);
    for (int i = 0; running && i < totals.length; i++) {
      counted[i] += totals[i] - earlier[i];
    }
    lastTotals = totals;
  }

  @Override
  public int count() {
    update();
    return counted.length;
  }

  @Override
  public void start(Call call) {
    update();
    running = true;
  }

  @Override
  public void stop(Call call) {
    update();
    running = false;
  }

  @Override
  public Value read(Call call) {
    update();
    return counter.value(counted);
  }

  @Override
  public void reset(Call call) {
    update();
    Arrays.fill(counted, 0);
  }

  @Override
  public Value readAndReset(Call call) {
    Value value = read(call);
    Arrays.fill(counted, 0);
    return value;
  }

  @Override
  public void write(Call call, Value value) {
    update();
    counted = counter.counts(value);
  }

  @Override
  public void close() {}
}
