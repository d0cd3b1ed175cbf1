package io.gangway.cli.run;

import io.gangway.cli.launch.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts together the command that starts a job: variables, the launcher, and each rank's java. */
record Job(
    Request request,
    Launcher launcher,
    Layout layout,
    JvmOptions jvm,
    Program program,
    Map<String, String> environment) {

  /** Launchers take these for their own even after the program's name, or drop them. */
  private static final String MISREAD = "|:|--?\\w*mca";

  /** Returns the plain command, for a shell. */
  String line(List<String> archiveOptions) throws IOException {
    Variables variables = variables();
    List<String> command = command(variables, archiveOptions, null);
    List<String> words = new ArrayList<>();
    variables.added().forEach((name, value) -> words.add(name + "=" + value));
    if (!words.isEmpty()) {
      words.add(0, "env");
    }
    words.addAll(command);
    return Shell.line(words);
  }

  /** Describes the launcher's process, which shares this one's streams. */
  ProcessBuilder process(List<String> archiveOptions, @Nullable LocalHydra hydra)
      throws IOException {
    Variables variables = variables();
    List<String> command = new ArrayList<>(hydra == null ? List.of() : LocalHydra.DETOUR);
    command.addAll(command(variables, archiveOptions, hydra));
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().putAll(variables.added());
    return builder;
  }

  private Variables variables() {
    Variables variables = new Variables(environment);
    request.settings().forEach(variables::set);
    if (layout.isCrowded() && !jvm.has("-Dgangway\\.collectives=")) {
      variables.setUnlessGiven("GANGWAY_COLLECTIVES", "polled");
    }
    if (request.debugRank() != null) {
      variables.set("GANGWAY_DEBUG", "on");
    }
    return variables;
  }

  private List<String> command(
      Variables variables, List<String> archiveOptions, @Nullable LocalHydra hydra)
      throws IOException {
    List<String> java = new ArrayList<>(archiveOptions);
    java.addAll(jvm.all());
    java.addAll(program.words());
    java.addAll(request.arguments());

    List<String> command = new ArrayList<>(List.of(launcher.program().toString()));
    command.addAll(launcher.options(request, layout, variables));
    command.addAll(request.launcherArguments());
    Integer debugRank = request.debugRank();
    if (debugRank == null
        && hydra == null
        && java.stream().noneMatch(word -> word.matches(MISREAD))) {
      command.add(JvmOptions.JAVA);
      command.addAll(java);
    } else {
      String line = Shell.quote(JvmOptions.JAVA) + " \"$@\" " + Shell.line(java);
      String script =
          (debugRank == null
                  ? ""
                  : Debugging.script(launcher.rankVariable(), debugRank, layout.isLocal()))
              + (hydra == null ? "exec " + line : hydra.around(line));
      command.addAll(List.of("/bin/sh", "-c", script));
    }
    return command;
  }
}
