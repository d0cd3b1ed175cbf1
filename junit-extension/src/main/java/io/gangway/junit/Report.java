package io.gangway.junit;

import io.gangway.junit.Message.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Words what a job's ranks did. Ranks that have the same to say share a paragraph. */
final class Report {
  private static final int MOST_OUTPUT = 20_000;

  private record Paragraph(String verb, String text) {}

  private final Map<Paragraph, List<String>> paragraphs = new LinkedHashMap<>();

  /** Adds how each rank stands, causes before their consequences. */
  Report states(List<Rank> ranks) {
    for (Rank rank : ranks) {
      if (rank.answered(Kind.FAILED)) {
        add(rank.name(), "failed", Objects.requireNonNull(rank.answer()).text());
      }
    }
    for (Rank rank : ranks) {
      if (rank.isGone()) {
        add(rank.name(), "crashed in", rank.crashLog());
      }
    }
    for (Rank rank : ranks) {
      if (rank.isBusy()) {
        String stacks = Objects.requireNonNullElse(rank.stacks(), "(its JVM does not answer)");
        add(rank.name(), "had not finished", stacks);
      }
    }
    return this;
  }

  /** Adds the end of what a process printed. */
  Report output(String who, String output) {
    int excess = output.length() - MOST_OUTPUT;
    add(who, "printed", excess > 0 ? "[...] " + output.substring(excess) : output);
    return this;
  }

  AssertionError failure(String headline) {
    StringBuilder text = new StringBuilder(headline);
    paragraphs.forEach(
        (paragraph, names) ->
            text.append(
                "\n\n%s %s:\n%s"
                    .formatted(String.join(", ", names), paragraph.verb(), paragraph.text())));
    AssertionError failure = new AssertionError(text.toString());
    // The stacks that matter are the ranks'; the host's would only bury them.
    failure.setStackTrace(new StackTraceElement[0]);
    return failure;
  }

  private void add(String who, String verb, String text) {
    if (!text.isBlank()) {
      paragraphs
          .computeIfAbsent(new Paragraph(verb, text.strip()), p -> new ArrayList<>())
          .add(who);
    }
  }
}
