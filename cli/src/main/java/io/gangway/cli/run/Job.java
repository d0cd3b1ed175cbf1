package io.gangway.cli.run;

import io.gangway.cli.launch.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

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
    List<String> command = command(variables, archiveOptions, "");
    List<String> words = new ArrayList<>();
    variables.added().forEach((name, value) -> words.add(name + "=" + value));
    if (!words.isEmpty()) {
      words.add(0, "env");
    }
    words.addAll(command);
    return Shell.line(words);
  }

  /** Describes the launcher's process, which shares this one's streams. */
  ProcessBuilder process(List<String> archiveOptions) throws IOException {
    Variables variables = variables();
    List<String> command = new ArrayList<>();
    String input = "";
    // Hydra ends a job whose rank 0 falls 64 KiB behind its input, and lets other ranks that read
    // wait for ever. Its ranks inherit open files, so on one host the input can go round it.
    if (hydraForksTheRanks(variables)) {
      command.addAll(List.of("/bin/sh", "-c", "exec \"$@\" 9<&0 </dev/null", "sh"));
      input =
          "if [ \"$PMI_RANK\" != 0 ]; then exec </dev/null; elif [ -e /dev/fd/9 ]; then exec <&9; fi; ";
    }
    command.addAll(command(variables, archiveOptions, input));
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    builder.environment().putAll(variables.added());
    return builder;
  }

  private boolean hydraForksTheRanks(Variables variables) {
    Pattern agent = Pattern.compile("SLURM_JOB_ID|(I_MPI_)?HYDRA_(LAUNCHER|BOOTSTRAP).*");
    return launcher instanceof Launcher.Hydra
        && layout.isLocal()
        && !request.tellsLauncher("s|(launcher|bootstrap)(-exec)?")
        && variables.names().stream().noneMatch(agent.asMatchPredicate());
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

  /** Returns the launcher's words. Each rank runs the shell commands first, if there are any. */
  private List<String> command(Variables variables, List<String> archiveOptions, String first)
      throws IOException {
    List<String> java = new ArrayList<>(archiveOptions);
    java.addAll(jvm.all());
    java.addAll(program.words());
    java.addAll(request.arguments());

    List<String> command = new ArrayList<>(List.of(launcher.program().toString()));
    command.addAll(launcher.options(request, layout, variables));
    command.addAll(request.launcherArguments());
    Integer debugRank = request.debugRank();
    String script = first;
    if (debugRank != null) {
      script += Debugging.script(launcher.rankVariable(), debugRank, layout.isLocal());
    }
    if (script.isEmpty() && java.stream().noneMatch(word -> word.matches(MISREAD))) {
      command.add(JvmOptions.JAVA);
      command.addAll(java);
    } else {
      script += "exec " + Shell.quote(JvmOptions.JAVA) + " \"$@\" " + Shell.line(java);
      command.addAll(List.of("/bin/sh", "-c", script));
    }
    return command;
  }
}
