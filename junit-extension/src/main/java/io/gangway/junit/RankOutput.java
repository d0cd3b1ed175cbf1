package io.gangway.junit;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Follows the file that a rank prints into, and keeps the present test's part for its report. */
final class RankOutput {
  private final Path file;
  private final StringBuilder kept = new StringBuilder();
  private long bytesRead;

  /** What has been read, but may be the beginning of a warning that is to be dropped. */
  private String held = "";

  RankOutput(Path file) {
    this.file = file;
  }

  /** Returns what is new. Unless the rank is {@code done}, that ends with its last whole line. */
  String news(boolean done) {
    byte[] bytes =
        Folders.unchecked(
            () -> {
              try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(bytesRead);
                return in.readAllBytes();
              }
            });
    int whole = bytes.length;
    while (!done && whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    bytesRead += whole;
    String text = held + new String(bytes, 0, whole, StandardCharsets.UTF_8);
    int settled = done ? text.length() : JniWarnings.startOfUnfinished(text);
    held = text.substring(settled);
    String news = JniWarnings.withoutThoseOfJna(text.substring(0, settled));
    kept.append(news);
    return news;
  }

  /** Returns all the news since the last call. */
  String take() {
    String all = kept.toString();
    kept.setLength(0);
    return all;
  }
}
