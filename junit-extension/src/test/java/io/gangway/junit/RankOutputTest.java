package io.gangway.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankOutputTest {
  @Test
  void whereverALookFallsNoCharacterOrWarningIsCut(@TempDir Path folder) throws IOException {
    String warning = "WARNING in native method: x\n\tat java.lang.A.b()\n\tat com.sun.jna.C.d()\n";
    Path file = Files.createFile(folder.resolve("out"));
    RankOutput output = new RankOutput(file);
    StringBuilder shown = new StringBuilder();
    for (byte next : ("größer\n" + warning + "after\nno end").getBytes(UTF_8)) {
      Files.write(file, new byte[] {next}, APPEND);
      shown.append(output.news(false));
    }
    assertThat(shown).hasToString("größer\nafter\n");
    assertThat(output.news(true)).isEqualTo("no end");
    assertThat(output.take()).isEqualTo("größer\nafter\nno end");
    assertThat(output.take()).isEmpty();
  }
}
