package io.gangway.internal.tuning;

import io.gangway.internal.quirks.VariableQuirks;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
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
 * @param ranks the number of ranks that its rules for collectives were measured on, or 0
 * @param settings its settings, in the file's order
 */
public record Profile(@Nullable String library, int ranks, List<Setting> settings) {
  public static final String FORMAT_KEY = "profile.format";
  public static final String LIBRARY_KEY = "profile.library";
  public static final String RANKS_KEY = "profile.ranks";

  private static final String PLAIN_FORMAT = "1";

  /** It adds the number of ranks, and looks for rules files beside the profile. */
  private static final String RULES_FORMAT = "2";

  /** A profile that suits any number of ranks. */
  public Profile(@Nullable String library, List<Setting> settings) {
    this(library, 0, settings);
  }

  /** Tells whether it holds rules for the collectives of one library and one number of ranks. */
  public boolean hasRules() {
    return ranks > 0;
  }

  /** Returns the oldest format that can hold it. */
  public String format() {
    return hasRules() ? RULES_FORMAT : PLAIN_FORMAT;
  }

  /** Throws an {@link IllegalArgumentException} with the file and the line of the first fault. */
  public static Profile read(Path file) throws IOException {
    return parse(Line.read(file), file);
  }

  static Profile parse(List<Line> lines, Path file) throws IOException {
    String library = "";
    String format = PLAIN_FORMAT;
    int ranks = 0;
    Map<String, Setting> settings = new LinkedHashMap<>();
    for (Line line : lines) {
      Map.Entry<String, String> entry = entry(line);
      String value = entry.getValue();
      switch (entry.getKey().toLowerCase(Locale.ROOT)) {
        case LIBRARY_KEY -> library = value.replaceAll("\\s+", " ");
        case FORMAT_KEY -> format = knownFormat(value, line);
        case RANKS_KEY -> ranks = rankCount(value, line);
        default -> add(Setting.of(entry.getKey(), value, line.origin()), settings);
      }
    }
    List<Setting> all = new ArrayList<>();
    for (Setting setting : settings.values()) {
      all.add(format.equals(RULES_FORMAT) ? withRulesBeside(file, setting) : setting);
    }
    return new Profile(library.isEmpty() ? null : library, ranks, List.copyOf(all));
  }

  private static String knownFormat(String value, Line line) {
    if (!value.equals(PLAIN_FORMAT) && !value.equals(RULES_FORMAT)) {
      String known = "this Gangway reads formats 1 and 2. A later format needs a later Gangway";
      throw fault(line, "the profile has format '" + value + "', and " + known);
    }
    return value;
  }

  private static int rankCount(String value, Line line) {
    if (!value.matches("[1-9]\\d{0,8}")) {
      throw fault(line, RANKS_KEY + " must be a number of ranks, but is '" + value + "'");
    }
    return Integer.parseInt(value);
  }

  private static void add(Setting setting, Map<String, Setting> settings) {
    Setting earlier = settings.putIfAbsent(setting.name(), setting);
    if (earlier != null && !earlier.value().equals(setting.value())) {
      throw new IllegalArgumentException(
          "%s: %s is set to '%s' here, but to '%s' at %s. Keep one of the two"
              .formatted(
                  setting.origin(),
                  setting.name(),
                  setting.value(),
                  earlier.value(),
                  earlier.origin()));
    }
  }

  /** A link to the profile, such as a site's default, leads to the rules as well. */
  private static Setting withRulesBeside(Path profile, Setting setting) throws IOException {
    if (!VariableQuirks.namesRulesFile(setting.name())
        || setting.value().isEmpty()
        || setting.value().startsWith("/")) {
      return setting;
    }
    Path rules = profile.toRealPath().resolveSibling(setting.value());
    return new Setting(setting.name(), rules.toString(), setting.origin());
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
