package io.gangway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class GangwayTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CommandLine gangway = Gangway.commandLine();

  private int run(String... args) {
    return gangway.setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(args);
  }

  private int runCommandThatThrows(Exception error) {
    Callable<Integer> command =
        () -> {
          throw error;
        };
    gangway.addSubcommand("fail", CommandSpec.wrapWithoutInspection(command));
    return run("fail");
  }

  @Test
  void noArgumentsListsTheCommands() {
    assertThat(run()).isEqualTo(2);
    assertThat(err.toString()).contains("Usage: gangway", "classpath");
  }

  @Test
  void misspelledCommandGetsSuggestion() {
    assertThat(run("claspath")).isEqualTo(2);
    assertThat(err.toString()).contains("'claspath'", "gangway --help", "gangway classpath");
  }

  @Test
  void subcommandsHaveHelp() {
    assertThat(run("classpath", "--help")).isZero();
    assertThat(out.toString()).startsWith("Usage: gangway classpath");
  }

  @Test
  void badInputIsOneLine() {
    assertThat(runCommandThatThrows(new UncheckedIOException(new NoSuchFileException("a b"))))
        .isEqualTo(1);
    assertThat(err).hasToString("gangway fail: a b: no such file or folder\n");
  }

  @Test
  void faultKeepsItsStackTrace() {
    assertThat(runCommandThatThrows(new ArithmeticException("odd"))).isEqualTo(1);
    assertThat(err.toString()).contains("ArithmeticException: odd", "\tat io.gangway.cli");
  }

  @Test
  void classPathRefusesTwoVersionsOfOneJar(@TempDir Path lib) throws IOException {
    for (String jar : List.of("gangway-java-api-1.0.jar", "gangway-java-api-1.1.jar")) {
      Files.createFile(lib.resolve(jar));
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> Distribution.jobJars(lib))
        .withMessageContaining("one gangway-java-api jar, but holds 2");
  }
}
