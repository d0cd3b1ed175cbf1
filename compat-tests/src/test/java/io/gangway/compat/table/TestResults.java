package io.gangway.compat.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads from Surefire's reports what became of each test on each library and JDK. */
final class TestResults {
  /** The library of a test whose name has none. */
  static final String NO_LIBRARY = "";

  private static final Pattern LIBRARY =
      Pattern.compile("\\b[a-z]*(?:mpi|mpich|mvapich)\\d?-\\d+(?:\\.\\w+)+(?:-abi)?");

  enum Outcome {
    PASSED,
    FAILED,
    SKIPPED
  }

  record Result(String library, int jdk, String test, Outcome outcome) {}

  private TestResults() {}

  static List<Result> under(Path folder)
      throws IOException, ParserConfigurationException, SAXException {
    List<Result> results = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().matches("TEST-.*\\.xml")) {
          var parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
          Element suite = parser.parse(file.toFile()).getDocumentElement();
          int jdk = jdk(suite);
          below(suite, "testcase").forEach(test -> results.add(result(test, jdk)));
        }
      }
    }
    return results;
  }

  private static int jdk(Element suite) {
    return below(suite, "property")
        .filter(property -> property.getAttribute("name").equals("java.specification.version"))
        .map(property -> Integer.valueOf(property.getAttribute("value")))
        .findFirst()
        .orElseThrow();
  }

  private static Result result(Element test, int jdk) {
    String name = test.getAttribute("name");
    Matcher library = LIBRARY.matcher(name);
    Outcome outcome =
        has(test, "failure") || has(test, "error")
            ? Outcome.FAILED
            : has(test, "skipped") ? Outcome.SKIPPED : Outcome.PASSED;
    String method =
        test.getAttribute("classname").replaceAll(".*\\.", "") + "." + name.split("\\W", 2)[0];
    return new Result(library.find() ? library.group() : NO_LIBRARY, jdk, method, outcome);
  }

  private static boolean has(Element test, String tag) {
    return below(test, tag).findAny().isPresent();
  }

  private static Stream<Element> below(Element parent, String tag) {
    NodeList nodes = parent.getElementsByTagName(tag);
    return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i));
  }
}
