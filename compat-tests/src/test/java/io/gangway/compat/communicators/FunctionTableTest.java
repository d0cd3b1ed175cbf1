package io.gangway.compat.communicators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Mpi;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks {@code docs/functions.md} against the installed headers and against the API. */
class FunctionTableTest {
  private static final Pattern FUNCTION = Pattern.compile("`(MPI_\\w+)`");
  private static final Pattern METHOD = Pattern.compile("`([A-Z]\\w+)\\.([a-z]\\w*)`");

  /** Every function, unlike a type or a callback, has a twin in the profiling interface. */
  private static final Pattern DECLARED = Pattern.compile("\\bP(MPI_[A-Z]\\w*[a-z]\\w*)\\s*\\(");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void everyFunctionOfTheHeaderHasARow(MpiLauncher launcher) throws IOException {
    assumeTrue(launcher.mpicc().isPresent(), launcher + " has no mpicc");
    String header = launcher.standardAbi() ? "mpi_abi.h" : "mpi.h";
    Path source = Files.writeString(folder.resolve("all.c"), "#include <" + header + ">\n");
    Path expanded = folder.resolve("all.i");
    String compiler = launcher.mpicc().orElseThrow().toString();
    // -dD keeps the functions that are macros.
    launcher
        .job()
        .withoutLauncher()
        .command(1, compiler, "-E", "-dD", source.toString(), "-o", expanded.toString())
        .run()
        .assertSuccess();
    List<String> declared =
        DECLARED
            .matcher(Files.readString(expanded))
            .results()
            .map(match -> match.group(1).replaceFirst("_c$", ""))
            .distinct()
            .toList();
    assertThat(declared)
        .hasSizeGreaterThan(350)
        .contains("MPI_Send", "MPI_File_open", "MPI_T_cvar_read")
        .isSubsetOf(rows().keySet());
  }

  @Test
  void everyRowNamesMethodsThatExistOrGivesAReason() throws IOException {
    Map<String, String> rows = rows();
    assertThat(rows).containsEntry("MPI_Send", "`Communicator.send`");
    rows.forEach(
        (function, answer) -> {
          assertThat(answer)
              .as(function)
              .matches("`[A-Z]\\w+\\.[a-z]\\w*`.*|(Not needed|Missing): .{10,}");
          METHOD
              .matcher(answer)
              .results()
              .forEach(
                  match ->
                      assertThat(publicMethods(match.group(1)))
                          .as(function)
                          .contains(match.group(2)));
        });
  }

  private static Map<String, String> rows() throws IOException {
    Map<String, String> rows = new TreeMap<>();
    for (String line :
        Files.readAllLines(
            Path.of(System.getProperty("gangway.test.root"), "docs", "functions.md"))) {
      if (line.startsWith("| `MPI_")) {
        String[] cells = line.split("\\|", -1);
        FUNCTION
            .matcher(cells[1])
            .results()
            .forEach(
                match ->
                    assertThat(rows.put(match.group(1), cells[2].strip()))
                        .as("an earlier row for " + match.group(1))
                        .isNull());
      }
    }
    return rows;
  }

  private static List<String> publicMethods(String type) {
    List<String> names = new ArrayList<>();
    for (String prefix : List.of("io.gangway.", "io.gangway.tuning.")) {
      Class<?> found = Class.forName(Mpi.class.getModule(), prefix + type);
      if (found != null) {
        Arrays.stream(found.getMethods()).map(Method::getName).forEach(names::add);
      }
    }
    return names;
  }
}
