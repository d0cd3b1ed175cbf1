package io.gangway.internal.tuning;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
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
  public static final String FORMAT_KEY = "profile.format";
  public static final String LIBRARY_KEY = "profile.library";
  public static final String FORMAT = "1";

  /** Throws an {@link IllegalArgumentException} with the file and the line of the first fault. */
  public static Profile read(Path file) throws IOException {
    return parse(Line.read(file));
  }

  static Profile parse(List<Line> lines) throws IOException {
    String library = "";
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (Line line : lines) {
      Map.Entry<String, String> entry = entry(line);
      String value = entry.getValue();
      if (entry.getKey().equalsIgnoreCase(LIBRARY_KEY)) {
        library = value.replaceAll("\\s+", " ");
      } else if (!entry.getKey().equalsIgnoreCase(FORMAT_KEY)) {
        Setting setting = Setting.of(entry.getKey(), value, line.origin());
        Setting earlier = settings.putIfAbsent(setting.name(), setting);
        if (earlier != null && !earlier.value().equals(value)) {
          throw fault(
              line,
              "%s is set to '%s' here, but to '%s' at %s. Keep one of the two"
                  .formatted(setting.name(), value, earlier.value(), earlier.origin()));
        }
      } else if (!value.equals(FORMAT)) {
        String known =
            "this Gangway reads format " + FORMAT + ". A later format needs a later Gangway";
        throw fault(line, "the profile has format '" + value + "', and " + known);
      }
    }
    return new Profile(library.isEmpty() ? null : library, List.copyOf(settings.values()));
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
      throw fault(line, "expected 'variable = value', but found '" + text + "'");
    }
    return Map.entry(name, unquote(value));
  }

  public static String unquote(String value) {
    return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
  }

  private static IllegalArgumentException fault(Line line, String reason) {
    return new IllegalArgumentException(line.origin() + ": " + reason);
  }
}
