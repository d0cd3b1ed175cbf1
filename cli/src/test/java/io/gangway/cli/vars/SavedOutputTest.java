package io.gangway.cli.vars;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.cli.Gangway;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavedOutputTest {
  private static final Path SAMPLE = Path.of("src/test/resources/vars/format-1.json");

  private final StringWriter text = new StringWriter();
  @TempDir private Path folder;

  private int compareSampleWith(String other) throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), other);
    return Gangway.commandLine()
        .setOut(new PrintWriter(text))
        .setErr(new PrintWriter(text))
        .execute("vars", "--compare", SAMPLE.toString(), file.toString());
  }

  private List<String> lines() {
    return text.toString().lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
  }

  @Test
  void comparesChoicesByNameSinceVersionsNumberThemDifferently() throws IOException {
    String other =
        Files.readString(SAMPLE)
            .replace("\"value\": 2", "\"value\": 3")
            .replace("\"smp\": 2", "\"smp\": 3")
            .replace("[0, 0]", "[100, 200]")
            .replace("NOLOCAL", "NO_LOCAL")
            .replace("\n", "\r\n");

    assertThat(compareSampleWith("\uFEFF" + other)).isZero();
    assertThat(lines())
        .containsSubsequence(
            "1 differ, 1 only in the first, 1 only in the second",
            "MPIR_CVAR_CH3_PORT_RANGE 0:0 100:200",
            "ONLY IN THE FIRST",
            "MPIR_CVAR_NOLOCAL",
            "ONLY IN THE SECOND",
            "MPIR_CVAR_NO_LOCAL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                               | no \"control\" list",
        "{\"control\": [                  | cut short",
        "{\"control\": 4}                 | is not the output of",
        "{\"control\": [{\"value\": 1}]}  | lacks its name",
        "{\"format\": 2, \"control\": []} | has format 2"
      })
  void namesAFileThatIsSomethingElse(String content, String fault) throws IOException {
    assertThat(compareSampleWith(content)).isOne();
    assertThat(text.toString()).contains("other.json", fault);
  }

  @Test
  void searchesListsAndDescribes() throws IOException {
    Snapshot sample = Snapshot.read(SAMPLE);
    Tables tables = new Tables(new PrintWriter(text));

    tables.list(sample.filter(entry -> entry.matches(List.of("SHARED", "nolocal"))));
    tables.describe(sample.control().get(0));

    assertThat(lines())
        .containsSubsequence(
            "MPICH 4.0.2: 1 control variables, 0 performance variables, 0 event types",
            "MPIR_CVAR_NOLOCAL 0 (not in use) No shared memory.",
            "Value smp",
            "Choices auto, nb, smp",
            "or MPIR_CVAR_BARRIER_INTRA_ALGORITHM=VALUE in the environment");
  }
}
