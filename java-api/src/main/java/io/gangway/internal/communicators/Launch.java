package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program to spawn: its command line, its number of ranks and its hints. */
public record Launch(String command, List<String> arguments, int count, Map<String, String> info) {

  /** Throws if the command is not here. Launchers answer that by ending the whole job. */
  void requireFound(Call call) {
    if (info.keySet().stream().anyMatch(key -> key.contains("host") || key.equals("file"))) {
      return;
    }
    File folder = new File(info.getOrDefault("wdir", "."));
    if (!folder.isDirectory()) {
      throw call.refuse(
          ErrorClass.SPAWN, "the hint wdir is \"" + folder + "\", which is not a folder");
    }
    String search = info.getOrDefault("path", "") + ":" + System.getenv().getOrDefault("PATH", "");
    Stream<File> places =
        command.contains("/")
            ? Stream.of(new File(command))
            : Arrays.stream(search.split(":")).map(entry -> new File(entry, command));
    if (Stream.concat(places, Stream.of(new File(folder, command)))
        .noneMatch(file -> file.isFile() && file.canExecute())) {
      throw call.refuse(
          ErrorClass.SPAWN,
          "there is no executable file \""
              + command
              + "\"; for one that only other hosts have, give the hint host");
    }
  }
}
