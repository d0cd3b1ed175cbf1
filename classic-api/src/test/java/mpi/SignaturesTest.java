package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** Compiled programs link against these members, so none may change or go. */
class SignaturesTest {
  @Test
  void everyClassHasItsMembers() throws Exception {
    String listing;
    try (InputStream in = getClass().getResourceAsStream("/signatures.txt")) {
      listing = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    String[] classes = listing.split("(?m)^}\\R");
    assertThat(classes).hasSize(41);
    for (String expected : classes) {
      String name = expected.replaceAll("(?s).*?(mpi\\.[\\w$]+).*", "$1");
      assertThat(javap(name).lines()).as(name).containsAll(expected.lines().toList());
    }
  }

  private static String javap(String name) throws Exception {
    String classes =
        Path.of(MPI.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString();
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text, true);
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-protected", "-cp", classes, name);
    return text.toString();
  }
}
