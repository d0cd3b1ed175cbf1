package io.gangway.cli.tune.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.cli.launch.Shell;
import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The files that a search writes: the profile, and others that are named after it. */
public record ProfileFiles(Path profile) {
  /** Refuses a place that cannot take the result, before any time is spent. */
  public void requireWritable() {
    Path folder = profile.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(profile)) {
      throw new IllegalArgumentException("--output takes a file, but " + profile + " is a folder");
    }
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new IllegalArgumentException(
          "Cannot write " + profile + ": " + folder + " is no writable folder");
    }
  }

  public Path environment() {
    return beside(".env");
  }

  /** Returns the file that has the profile's name, with this in place of its suffix. */
  public Path beside(String suffix) {
    String stem = profile.toString().replaceFirst("\\.properties$", "");
    return Path.of(stem + suffix);
  }

  /** Each search has its own journal, so that none resumes from another's runs. */
  public Path journal(String search) {
    String digest = UUID.nameUUIDFromBytes(search.getBytes(UTF_8)).toString();
    return Path.of(profile + "." + digest.substring(0, 8) + ".journal");
  }

  /** Writes the profile, and the variables that do the same for a job in another language. */
  public void write(Profile settings, String comment, Map<String, String> variables)
      throws IOException {
    replace(profile, text(settings, comment));
    replace(
        environment(),
        "# The same settings for any job. Open MPI's mpirun needs -x NAME for each name that\n"
            + "# does not start with OMPI_, to pass it to other hosts.\n"
            + String.join("\n", exports(variables))
            + "\n");
  }

  /** Returns the text of a file that reads back as the profile, below the given comment. */
  public static String text(Profile profile, String comment) {
    StringBuilder text = new StringBuilder();
    comment.lines().forEach(line -> text.append("# ").append(line).append('\n'));
    text.append(Profile.FORMAT_KEY + " = " + profile.format() + "\n");
    if (profile.library() != null) {
      text.append(Profile.LIBRARY_KEY + " = ").append(escape(profile.library())).append('\n');
    }
    if (profile.hasRules()) {
      text.append(Profile.RANKS_KEY + " = ").append(profile.ranks()).append('\n');
    }
    text.append('\n');
    for (Setting setting : profile.settings()) {
      text.append(setting.name()).append(" = ").append(escape(setting.value())).append('\n');
    }
    return text.toString();
  }

  private static String escape(String value) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      boolean plain = c < 127 && "\\#\"'".indexOf(c) < 0;
      text.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
    }
    boolean bare = value.equals(Profile.unquote(value)) && value.equals(value.strip());
    return bare ? text.toString() : "\"" + text + "\"";
  }

  /** Writes a file, and keeps the one that was there with the suffix {@code .old}. */
  public static void replace(Path file, String text) throws IOException {
    if (Files.isRegularFile(file)) {
      Files.copy(file, Path.of(file + ".old"), StandardCopyOption.REPLACE_EXISTING);
    }
    Files.writeString(file, text);
  }

  /** Returns lines for a POSIX shell. */
  public static List<String> exports(Map<String, String> environment) {
    return environment.entrySet().stream()
        .map(variable -> "export " + variable.getKey() + "=" + Shell.quote(variable.getValue()))
        .toList();
  }
}
