package io.gangway.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.gangway.cli.Gangway;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What depends on the JVM's locale and heap. */
class ExplainInOwnJvmTest {
  /** Puts a name that is not ASCII into $name, whatever this JVM's own locale is. */
  private static final String NAME = "name=$(printf 'gr\\303\\274n'); ";

  private static final String LOG =
      """
      PROC0: 1.000; SEND_REQ_ACTIVATE, count=60000, peer=1
      PROC1: 1.000; RECV_REQ_ACTIVATE, count=60000, peer=0
      PROC1: 1.001; RECV_MSG_MATCH_POSTED_REQ, count=60000, peer=0
      PROC1: 1.400; RECV_REQ_COMPLETE, count=60000, peer=0
      PROC0: 1.400; SEND_REQ_COMPLETE, count=60000, peer=1
      PROC0: 1.400; größer 網
      """;

  @TempDir Path folder;

  private record Result(int status, String out, String err) {}

  /** Runs a script in the C locale. Its arguments are the java command with this heap. */
  private Result run(String heap, String script) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx" + heap, "-cp", System.getProperty("java.class.path")));
    command.add(Gangway.class.getName());
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("LC_ALL", "C");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  @Test
  void jsonIsUtf8InTheCLocale() throws Exception {
    Files.writeString(folder.resolve("log"), LOG);
    assertThat(run("64m", "exec \"$@\" explain --json log").out).contains("größer 網");
  }

  @Test
  void aPathThatTheLocaleCannotSpellNamesTheCure() throws Exception {
    Result result = run("64m", NAME + "exec \"$@\" explain \"$name\"");
    assertThat(result.status).isEqualTo(2);
    assertThat(result.err).contains("LC_ALL=C.UTF-8").doesNotContain("Exception");
  }

  @Test
  void theScriptOpensSuchAPath() throws Exception {
    Files.writeString(folder.resolve("log"), LOG);
    Path script = Path.of(System.getProperty("gangway.test.root"), "cli/src/main/sh/gangway");
    Files.copy(script, folder.resolve("gangway"));
    // This java leaves out the script's options, which name the jars of a distribution.
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nshift 4\nexec \"$JAVA\" -cp \"$JARS\" \"$MAIN\" \"$@\"\n");
    Result result =
        run(
            "64m",
            NAME
                + "chmod +x bin/java; cp log \"$name\"; export JAVA=\"$1\" JARS=\"$4\" MAIN=\"$5\";"
                + " JAVA_HOME=. sh gangway explain \"$name\"; rm \"$name\"");
    assertThat(result.out).as(result.err).contains("größer 網");
  }

  @Test
  void aLongLogFitsOrNamesTheCure() throws Exception {
    int messages = 100_000;
    try (Writer log = Files.newBufferedWriter(folder.resolve("log"))) {
      for (int i = 0; i < messages; i++) {
        String time = ": 1." + (1_000_000 + i);
        log.write("PROC0" + time + "1; SEND_REQ_ACTIVATE, count=60000, peer=1\n");
        log.write("PROC1" + time + "2; RECV_REQ_ACTIVATE, count=60000, peer=0\n");
        log.write("PROC0" + time + "3; SEND_REQ_COMPLETE, count=60000, peer=1\n");
        log.write("PROC1" + time + "4; RECV_REQ_COMPLETE, count=60000, peer=0\n");
      }
    }
    Result fitting = run("56m", "exec \"$@\" explain --json log");
    assertThat(fitting.status).as(fitting.err).isZero();
    assertThat(JsonParser.parseString(fitting.out).getAsJsonObject().get("events").getAsInt())
        .isEqualTo(4 * messages);

    Result starved = run("12m", "exec \"$@\" explain log");
    assertThat(starved.status).isEqualTo(1);
    assertThat(starved.err).contains("JAVA_TOOL_OPTIONS=-Xmx").doesNotContain("OutOfMemoryError");
  }
}
