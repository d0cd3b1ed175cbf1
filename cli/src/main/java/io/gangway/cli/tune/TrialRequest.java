package io.gangway.cli.tune;

import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.TrialProtocol;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@code gangway tune} asks of one run.
 *
 * @param region the region to measure, or empty for the time from init to shutdown
 * @param percentile whether to take the region's 99th percentile instead of its total
 * @param settings what to set
 * @param questions what to check against the library without setting it
 */
record TrialRequest(
    String region, boolean percentile, List<Setting> settings, List<Setting> questions) {
  /** Returns the value for {@link TrialProtocol#VARIABLE}. */
  String encode() {
    List<Object> fields =
        new ArrayList<>(List.of(TrialProtocol.FORMAT, region, percentile, settings.size()));
    for (List<Setting> group : List.of(settings, questions)) {
      for (Setting setting : group) {
        fields.addAll(List.of(setting.name(), setting.value(), setting.origin()));
      }
    }
    return TrialProtocol.pack(fields.toArray());
  }
}
