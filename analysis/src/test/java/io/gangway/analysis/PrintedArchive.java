package io.gangway.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An export as {@code otf2-print} shows it. Beyond that tool's own validation, it is held to what
 * Vampir and Scalasca rely on: regions nest, requests end, and each send has its receive.
 */
final class PrintedArchive {
  private static final Pattern EVENT = Pattern.compile("([A-Z_]+) +(\\d+) +(\\d+) *(.*)");
  private static final Pattern REGION = Pattern.compile("Region: \"(.*)\" <\\d+>");
  private static final Pattern REQUEST = Pattern.compile("Request: (\\d+)");
  private static final Pattern MESSAGE =
      Pattern.compile(
          "\\w+: \\d+ \\(\".*\" <(\\d+)>\\), Communicator: \"(.*)\" <\\d+>, Tag: (\\d+), Length: (\\d+).*");

  private record Entered(String path, String region, long time) {}

  private final List<String> remarks;
  private final String text;
  private final Map<String, Long> counts = new HashMap<>();
  private final Map<Long, Deque<Entered>> stacks = new HashMap<>();
  private final Map<Long, Set<String>> paths = new HashMap<>();
  private final Map<String, Long> nanos = new HashMap<>();
  private final Map<String, List<Long>> sends = new HashMap<>();
  private final Map<String, List<Long>> receives = new HashMap<>();
  private final Set<String> requests = new HashSet<>();
  private final List<String> messages = new ArrayList<>();
  private long backwards;

  private PrintedArchive(List<String> remarks, String text) {
    this.remarks = remarks;
    this.text = text;
    long latest = 0;
    for (String line : text.substring(text.indexOf("=== Events")).lines().toList()) {
      Matcher event = EVENT.matcher(line);
      if (event.matches()) {
        long time = Long.parseLong(event.group(3));
        assertThat(time).as(line).isGreaterThanOrEqualTo(latest);
        latest = time;
        take(event.group(1), Long.parseLong(event.group(2)), time, event.group(4));
      }
    }
    assertThat(stacks.values()).as("regions left open").allMatch(Deque::isEmpty);
    paths.forEach(
        (location, all) -> {
          if (location <= Integer.MAX_VALUE) {
            assertThat(all)
                .as("what Scalasca needs of rank %d", location)
                .anyMatch(path -> path.contains("/MPI_Init"))
                .anyMatch(path -> path.contains("/MPI_Finalize"));
          }
        });
    assertThat(requests).as("requests left open").isEmpty();
    assertThat(counts.get("MPI_COLLECTIVE_BEGIN")).isEqualTo(counts.get("MPI_COLLECTIVE_END"));
    assertThat(receives.keySet()).isEqualTo(sends.keySet());
    sends.forEach(
        (envelope, times) -> {
          assertThat(receives.get(envelope)).as(envelope).hasSameSizeAs(times);
          for (int i = 0; i < times.size(); i++) {
            backwards = Math.max(backwards, times.get(i) - receives.get(envelope).get(i));
            messages.add(envelope);
          }
        });
    assertThat(remarks.stream().anyMatch(remark -> remark.contains("before they were sent")))
        .as("a receive %d ns before its send is owned up to", backwards)
        .isEqualTo(backwards > 0);
  }

  /** Exports a trace and reads it back, or skips the test. */
  static PrintedArchive of(Path trace, Path folder) throws IOException, InterruptedException {
    String program = Programs.require("otf2-tools", "otf2-print");
    List<String> remarks;
    try (Explanation explanation =
        Explanation.of(trace, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      remarks = explanation.writeOtf2(folder, done -> {});
    }
    Path output = folder.resolve("printed.txt");
    Path errors = folder.resolve("errors.txt");
    Process print =
        new ProcessBuilder(
                program,
                "--warnings-as-errors",
                "--show-all",
                folder.resolve("traces.otf2").toString())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      assertThat(print.waitFor(60, TimeUnit.SECONDS)).as("otf2-print ended").isTrue();
    } finally {
      print.destroyForcibly();
    }
    assertThat(errors).isEmptyFile();
    assertThat(print.exitValue()).isZero();
    String text = Files.readString(output);
    assertThat(text).doesNotContain("INVALID");
    return new PrintedArchive(remarks, text);
  }

  private void take(String type, long location, long time, String details) {
    counts.merge(type, 1L, Long::sum);
    Deque<Entered> stack = stacks.computeIfAbsent(location, added -> new ArrayDeque<>());
    Matcher region = REGION.matcher(details);
    if (region.matches() && type.equals("ENTER")) {
      String path = (stack.isEmpty() ? "" : stack.element().path + "/") + region.group(1);
      stack.push(new Entered(path, region.group(1), time));
      paths.computeIfAbsent(location, added -> new HashSet<>()).add(path);
      return;
    } else if (region.matches()) {
      assertThat(stack.element().region).isEqualTo(region.group(1));
      nanos.merge(location + region.group(1), time - stack.pop().time, Long::sum);
      return;
    }
    assertThat(stack.element().region).as(type).matches("MPI_.*|a send|a receive");
    Matcher request = REQUEST.matcher(details);
    if (request.find()) {
      boolean begins = type.equals("MPI_ISEND") || type.endsWith("_REQUEST");
      assertThat(begins ? requests.add(request.group(1)) : requests.remove(request.group(1)))
          .as("%s %s", type, details)
          .isTrue();
    }
    Matcher message = MESSAGE.matcher(details);
    if (message.matches()) {
      boolean send = type.endsWith("SEND");
      String own = String.valueOf((int) location);
      String envelope =
          "%s %s tag %s, %s B"
              .formatted(
                  send ? own + ">" + message.group(1) : message.group(1) + ">" + own,
                  message.group(2),
                  message.group(3),
                  message.group(4));
      (send ? sends : receives).computeIfAbsent(envelope, added -> new ArrayList<>()).add(time);
    }
  }

  List<String> remarks() {
    return remarks;
  }

  String text() {
    return text;
  }

  /** Returns the most by which a receive precedes its send. */
  long backwards() {
    return backwards;
  }

  Map<String, Long> counts() {
    return counts;
  }

  /** Returns each message as {@code 0>1 MPI_COMM_WORLD tag 5, 100 B}, with world ranks. */
  List<String> messages() {
    return messages;
  }

  /** Returns a thread's call paths, such as {@code program/MPI_Send}. */
  Set<String> paths(long location) {
    return paths.get(location);
  }

  long nanosIn(long location, String region) {
    return nanos.get(location + region);
  }
}
