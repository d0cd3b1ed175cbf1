package io.gangway.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShareTest {
  private static final List<String> PIECES =
      List.of("\n", "\r\n", "\r", "a", "word ", "é", "語", "😀");

  @TempDir Path folder;

  private List<String> shares(String text, int parts) throws IOException {
    Path file = Files.writeString(folder.resolve("text"), text);
    List<String> shares = new ArrayList<>();
    for (int part = 0; part < parts; part++) {
      try (Share share = new Share(Files.newByteChannel(file), Files.size(file), part, parts)) {
        shares.add(new String(share.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    return shares;
  }

  @Test
  void theSharesOfAnyTextHoldItsLinesOnceAndInOrder() throws IOException {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(20), 0, PIECES.size()).forEach(i -> text.append(PIECES.get(i)));
      List<String> shares =
          shares((random.nextBoolean() ? "\uFEFF" : "") + text, 1 + random.nextInt(12));
      assertThat(shares.stream().flatMap(String::lines).toList())
          .as("seed %d", seed)
          .isEqualTo(text.toString().lines().toList());
    }
  }

  @Test
  void equalLinesAreDividedEqually() throws IOException {
    assertThat(shares("ab\r\n".repeat(12), 4)).containsOnly("ab\r\n".repeat(3));
  }

  @Test
  void aLongLineStaysWithThePartInWhichItBegins() throws IOException {
    String line = "é".repeat(300_000) + "\n";
    assertThat(shares("a\n" + line + "b", 4)).isEqualTo(List.of("a\n" + line, "", "", "b"));
  }

  @Test
  void theLastPartOfAFileAbove2GiBIsFound() throws IOException {
    try (FileChannel file =
        FileChannel.open(
            folder.resolve("sparse"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      file.write(StandardCharsets.UTF_8.encode("\nlast"), 3L << 30);
      assertThat(new Share(file, file.size(), 99_999, 100_000).readAllBytes())
          .asString(StandardCharsets.UTF_8)
          .isEqualTo("last");
    }
  }

  @Test
  void aFileThatShrinksIsNotTakenForWhole() throws IOException {
    Path file = Files.writeString(folder.resolve("text"), "one\ntwo\n");
    try (Share share = new Share(Files.newByteChannel(file), 8, 0, 1)) {
      Files.writeString(file, "one\n");
      assertThatThrownBy(share::readAllBytes).hasMessageContaining("shorter");
    }
  }
}
