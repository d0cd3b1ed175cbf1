package io.gangway.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.cli.Gangway;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-n 2 | Name a program",
        "Main -n 2 | before the program",
        "-n 0 Main | -n takes a number of ranks",
        "-n -1 Main | -n takes a number of ranks",
        "-n four Main | -n takes a number of ranks",
        "-n 99999999999 Main | -n takes a number of ranks",
        "-n Main.java | Name a program",
        "-n 2 --debug 2 Main | a rank from 0 to 1",
        "-n 2 -Xmx1g Main | -Xmx1g",
      })
  void wrongUsageIsOneMessage(String arguments, String message) {
    StringWriter err = new StringWriter();
    int status =
        Gangway.commandLine().setErr(new PrintWriter(err)).execute(("run " + arguments).split(" "));
    assertThat(status).isEqualTo(2);
    assertThat(err.toString()).startsWith("gangway run: ").containsOnlyOnce(message);
  }
}
