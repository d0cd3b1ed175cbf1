package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.result.ProfileFiles;
import io.gangway.internal.quirks.VariableQuirks;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Rules as a library takes them.
 *
 * @param variables the names and values of settings, as in a profile
 */
public record RuleSet(Map<String, String> variables, List<RuleFile> files) {
  /** The library's defaults. */
  public static final RuleSet NONE = new RuleSet(Map.of(), List.of());

  /**
   * A file of rules.
   *
   * @param variable the setting that names it
   * @param suffix how its name ends
   */
  public record RuleFile(String variable, String suffix, String text) {}

  /** Writes a profile and its rules, and returns the environment that does the same for any job. */
  public Map<String, String> write(ProfileFiles target, String library, int ranks, String comment)
      throws IOException {
    List<Setting> settings = new ArrayList<>();
    Map<String, String> environment = new LinkedHashMap<>();
    variables.forEach(
        (name, value) -> {
          Setting setting = Setting.of(name, value, "");
          settings.add(setting);
          environment.put(environmentName(setting), value);
        });
    for (RuleFile file : files) {
      Path path = target.beside(file.suffix).toAbsolutePath();
      ProfileFiles.replace(path, file.text);
      Setting setting = Setting.of(file.variable, String.valueOf(path.getFileName()), "");
      settings.add(setting);
      environment.put(environmentName(setting), path.toString());
    }
    target.write(new Profile(library, ranks, settings), comment, environment);
    return environment;
  }

  private static String environmentName(Setting setting) {
    if (setting.isEnvironment()) {
      return setting.environmentName();
    }
    boolean mpich = setting.name().startsWith(VariableQuirks.MPICH_PREFIX);
    return mpich ? setting.name() : VariableQuirks.OPEN_MPI_PREFIX + setting.name();
  }
}
