package io.gangway.internal.tuning;

import java.util.ArrayList;
import java.util.List;

/**
 * What {@code gangway tune} asks of one run. It travels in the environment, and the answers in the
 * job's output, so the ranks need share no file system with the command.
 *
 * @param region the region to measure, or empty for the time from init to shutdown
 * @param percentile whether to take the region's 99th percentile instead of its total
 * @param settings what to set
 * @param questions what to check against the library without setting it
 */
public record TrialRequest(
    String region, boolean percentile, List<Setting> settings, List<Setting> questions) {
  /** Open MPI forwards only its own variables to other hosts. Hydra and Slurm forward all. */
  public static final String VARIABLE = "OMPI_MCA_gangway_trial";

  /** The source in the origin of the settings that the user did not type. */
  public static final String BUILT_IN = "built-in";

  private static final String FORMAT = "1";
  private static final int HEAD = 4;
  private static final int PER_SETTING = 3;

  /** Returns the value for {@link #VARIABLE}. */
  public String encode() {
    List<String> fields =
        new ArrayList<>(
            List.of(FORMAT, region, Boolean.toString(percentile), "" + settings.size()));
    for (List<Setting> group : List.of(settings, questions)) {
      for (Setting setting : group) {
        fields.addAll(List.of(setting.name(), setting.value(), setting.origin()));
      }
    }
    return Fields.pack(fields);
  }

  /** Reads the value of {@link #VARIABLE}. */
  public static TrialRequest decode(String value) {
    List<String> fields = Fields.unpack(value);
    if (!fields.get(0).equals(FORMAT)) {
      throw new IllegalStateException("This job and gangway tune are different Gangway versions");
    }
    List<Setting> all = new ArrayList<>();
    for (int i = HEAD; i < fields.size(); i += PER_SETTING) {
      all.add(Setting.of(fields.get(i), fields.get(i + 1), fields.get(i + 2)));
    }
    int count = Integer.parseInt(fields.get(3));
    return new TrialRequest(
        fields.get(1),
        Boolean.parseBoolean(fields.get(2)),
        all.subList(0, count),
        all.subList(count, all.size()));
  }
}
