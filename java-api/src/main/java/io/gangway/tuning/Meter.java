package io.gangway.tuning;

import io.gangway.internal.core.Call;

/** What stands behind a {@link PerformanceHandle}. The handle has made the checks. */
sealed interface Meter permits LibraryMeter, OwnMeter {
  int count();

  void start(Call call);

  void stop(Call call);

  Value read(Call call);

  void reset(Call call);

  void write(Call call, Value value);

  Value readAndReset(Call call);

  void close();
}
