package io.gangway.internal.tuning;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A tuning profile: a properties file of {@code variable = value} lines.
 *
 * @param library the library and version that it was made for, if it says
 * @param settings its settings, in the file's order
 */
public record Profile(@Nullable String library, List<Setting> settings) {
  private static final String FORMAT_KEY = "profile.format";
  private static final String LIBRARY_KEY = "profile.library";
  private static final String FORMAT = "1";

  /**
   * Reads a profile.
   *
   * @throws IllegalArgumentException naming the file and the line of the first fault
   */
  public static Profile read(Path file) throws IOException {
    return parse(Line.read(file));
  }

  static Profile parse(List<Line> lines) throws IOException {
    String library = null;
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (Line line : lines) {
      Map.Entry<String, String> entry = entry(line);
      switch (entry.getKey().toLowerCase(Locale.ROOT)) {
        case FORMAT_KEY -> requireKnownFormat(entry.getValue(), line);
        case LIBRARY_KEY -> library = entry.getValue().replaceAll("\\s+", " ");
        default -> add(Setting.of(entry.getKey(), entry.getValue(), line.origin()), settings);
      }
    }
    return new Profile("".equals(library) ? null : library, List.copyOf(settings.values()));
  }

  private static Map.Entry<String, String> entry(Line line) throws IOException {
    // Lines are often pasted from a job script.
    String text = line.text().replaceFirst("^(export|-?-mca)\\s+(?=\\w)", "");
    Properties parsed = new Properties();
    try {
      parsed.load(new StringReader(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(line.origin() + ": write a backslash as \\\\", e);
    }
    String name = parsed.stringPropertyNames().stream().findFirst().orElse("");
    String value = parsed.getProperty(name, "").strip();
    if (value.isEmpty() && !text.endsWith("=") && !text.endsWith(":")) {
      throw new IllegalArgumentException(
          line.origin() + ": expected 'variable = value', but found '" + text + "'");
    }
    return Map.entry(name, unquote(value));
  }

  /** Removes one pair of quotes around a value. */
  public static String unquote(String value) {
    return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
  }

  private static void requireKnownFormat(String format, Line line) {
    if (!format.equals(FORMAT)) {
      throw new IllegalArgumentException(
          line.origin()
              + ": the profile has format '"
              + format
              + "', and this Gangway reads format "
              + FORMAT
              + ". A later format needs a later Gangway");
    }
  }

  private static void add(Setting setting, Map<String, Setting> settings) {
    Setting earlier = settings.putIfAbsent(setting.name(), setting);
    if (earlier != null && !earlier.value().equals(setting.value())) {
      throw new IllegalArgumentException(
          String.format(
              "%s: %s is set to '%s' here, but to '%s' at %s. Keep one of the two",
              setting.origin(),
              setting.name(),
              setting.value(),
              earlier.value(),
              earlier.origin()));
    }
  }

  /** Returns the text of a file that reads back as this profile, below the given comment. */
  public String text(String comment) {
    StringBuilder text = new StringBuilder();
    comment.lines().forEach(line -> text.append("# ").append(line).append('\n'));
    text.append(FORMAT_KEY + " = " + FORMAT + "\n");
    if (library != null) {
      text.append(LIBRARY_KEY + " = ").append(escape(library)).append('\n');
    }
    text.append('\n');
    for (Setting setting : settings) {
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
    boolean bare = value.equals(unquote(value)) && value.equals(value.strip());
    return bare ? text.toString() : "\"" + text + "\"";
  }
}
