package io.gangway.internal.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A line of a profile or a search space that is neither blank nor a comment.
 *
 * @param text the line, joined with those that continue it and without a trailing comment
 * @param origin its file and number
 */
public record Line(String text, String origin) {
  private static final int LARGEST_FILE = 1 << 20;

  /** Reads the lines of a UTF-8 file of at most 1 MiB. */
  public static List<Line> read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + " is a folder, not a file");
    }
    // A pipe or a device has no size to ask for.
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new IllegalArgumentException(file + " is larger than the limit of 1 MiB");
      }
      return split(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), file.toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text. Save it as UTF-8", e);
    }
  }

  /** Splits a text as a properties file is split, but remembers the line numbers. */
  public static List<Line> split(String text, String source) {
    // Text pasted from a web page or a word processor brings the last three along.
    List<String> physical =
        text.replace("\uFEFF", "")
            .replace('\u00A0', ' ')
            .replaceAll("[\u201C\u201D]", "\"")
            .replaceAll("[\u2018\u2019]", "'")
            .lines()
            .map(String::strip)
            .toList();
    List<Line> lines = new ArrayList<>();
    int next = 0;
    while (next < physical.size()) {
      StringBuilder line = new StringBuilder(physical.get(next++));
      String origin = source + ":" + next;
      if (line.isEmpty() || line.charAt(0) == '#' || line.charAt(0) == '!') {
        continue;
      }
      while (continues(line) && next < physical.size()) {
        line.setLength(line.length() - 1);
        line.append(physical.get(next++));
      }
      lines.add(new Line(withoutComment(line.toString()), origin));
    }
    return lines;
  }

  private static boolean continues(CharSequence line) {
    int start = line.length();
    while (start > 0 && line.charAt(start - 1) == '\\') {
      start--;
    }
    return (line.length() - start) % 2 == 1;
  }

  private static String withoutComment(String line) {
    char quote = 0;
    for (int i = 1; i < line.length(); i++) {
      char c = line.charAt(i);
      char before = line.charAt(i - 1);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if ((c == '"' || c == '\'') && (before == '=' || Character.isWhitespace(before))) {
        quote = c;
      } else if (c == '#' && Character.isWhitespace(before)) {
        return line.substring(0, i).strip();
      }
    }
    return line;
  }
}
