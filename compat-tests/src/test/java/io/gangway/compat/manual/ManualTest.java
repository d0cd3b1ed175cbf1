package io.gangway.compat.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.compat.support.Page;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual's links, and what it quotes, from drifting. */
class ManualTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  /** Where a message is put together from pieces: at omissions, values, names and punctuation. */
  private static final Pattern JOINT =
      Pattern.compile("\"[^\"]*\"|/\\S+|\\w*[A-Z]_\\w+|\\d[\\d.]*( s\\b)?|[.,:;()\\n]");

  /** The modules whose messages users see. */
  private static final List<String> MODULES =
      List.of("jni-bridge", "java-api", "junit-extension", "cli");

  @Test
  void troubleshootingQuotesTheSource() throws IOException {
    StringBuilder source = new StringBuilder();
    for (String module : MODULES) {
      try (Stream<Path> files = Files.walk(Page.ROOT.resolve(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          source.append(withoutComments(Files.readString(file)));
        }
      }
    }
    String code = source.toString().replaceAll("\"\\s*\\+\\s*\"", "");
    // Other programs' messages are in blocks of another language.
    List<String> phrases =
        Page.of("docs/troubleshooting.md").blocks("text").stream()
            .flatMap(JOINT::splitAsStream)
            .map(String::strip)
            .toList();
    assertThat(phrases).contains("there is no rank");
    assertThat(phrases.stream().filter(phrase -> !occurs(phrase, code)))
        .as("words on the page that are not in the source")
        .isEmpty();
  }

  /** Whether the phrase is there whole, or as the end of one string and the start of another. */
  private static boolean occurs(String phrase, String code) {
    boolean found = code.contains(phrase);
    for (int i = phrase.indexOf(' '); i >= 0 && !found; i = phrase.indexOf(' ', i + 1)) {
      String left = phrase.substring(0, i);
      String right = phrase.substring(i + 1);
      found =
          (code.contains(left + " \"") && code.contains('"' + right))
              || (code.contains(left + '"') && code.contains("\" " + right));
    }
    return found;
  }

  private static String withoutComments(String java) {
    return java.lines()
        .map(String::strip)
        .filter(line -> !line.startsWith("*") && !line.startsWith("/"))
        .collect(joining("\n"));
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(Page.of("README.md")));
    try (Stream<Path> files = Files.list(Page.ROOT.resolve("docs"))) {
      files.map(Path::toString).filter(f -> f.endsWith(".md")).map(Page::of).forEach(pages::add);
    }
    List<String> broken = new ArrayList<>();
    for (Page page : pages) {
      LINK.matcher(page.prose())
          .results()
          .map(link -> link.group(1))
          .filter(link -> !resolves(page, link))
          .forEach(link -> broken.add(page.file().getFileName() + ": " + link));
    }
    assertThat(broken).isEmpty();
  }

  private static boolean resolves(Page from, String link) {
    String[] parts = link.split("#");
    Path file = parts[0].isEmpty() ? from.file() : from.file().resolveSibling(parts[0]);
    return Files.exists(file) && (parts.length == 1 || anchors(file).contains(parts[1]));
  }

  private static List<String> anchors(Path file) {
    return HEADING
        .matcher(Page.of(file.toString()).prose())
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\p{L}\\d_ -]", "").replace(' ', '-'))
        .toList();
  }

  @Test
  void gradleStarterMatchesThePageAndTheVersion() throws IOException {
    String pom = Files.readString(Page.ROOT.resolve("bom/pom.xml"));
    String version = pom.split("</?version>")[1];
    assertThat(Page.of("examples/starter/build.gradle.kts").text())
        .contains(Page.of("docs/packages.md").blocks("kotlin"))
        .contains("\"io.gangway:gangway-bom:" + version + "\"");
  }
}
