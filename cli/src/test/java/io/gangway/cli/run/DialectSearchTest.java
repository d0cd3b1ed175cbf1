package io.gangway.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectSearchTest {
  @TempDir Path folder;

  private boolean isMpj(String text) throws IOException {
    return DialectSearch.isMpjSource(Files.writeString(folder.resolve("Job.java"), text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "// was MPI.COMM_WORLD.Rank()\r\n",
        "/* MPI.COMM_WORLD\n.Size() */",
        "print(\"not \\\" world.Send(\");",
        "print(\"\"\"\n \" world.Send(\n\"\"\");",
        "print('\"'); print(\"world.Send(\");",
        "print('\\''); print(\"http://host\");"
      })
  void onlyCodeCounts(String remark) throws IOException {
    assertThat(isMpj(remark + " MPI.COMM_WORLD.getRank();")).isFalse();
    assertThat(isMpj(remark + " MPI.COMM_WORLD.Rank();")).isTrue();
  }

  @Test
  void aLongLiteralIsPassedOver() throws IOException {
    String text = "a\\n".repeat(20_000);
    assertThat(isMpj("/*" + text + "*/ \"" + text + "\" MPI.COMM_WORLD.Size()")).isTrue();
  }
}
