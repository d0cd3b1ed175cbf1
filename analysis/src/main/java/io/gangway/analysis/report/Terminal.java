package io.gangway.analysis.report;

import java.io.PrintWriter;
import java.util.regex.Pattern;

/** Writes lines and wrapped paragraphs. */
final class Terminal {
  private static final int WIDTH = 100;

  /** Names come from the traced program, and must not steer the terminal. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\v]");

  private final PrintWriter out;

  Terminal(PrintWriter out) {
    this.out = out;
  }

  void gap() {
    out.println();
  }

  void paragraph(String label, String text) {
    StringBuilder line = new StringBuilder(label);
    for (String word : text.split(" ", -1)) {
      if (line.length() > label.length() && line.length() + word.length() > WIDTH) {
        line(line.toString());
        line = new StringBuilder(" ".repeat(label.length()));
      }
      line.append(word).append(' ');
    }
    line(line.toString());
  }

  void line(String text) {
    out.println(CONTROL.matcher(text.stripTrailing()).replaceAll("?"));
  }
}
