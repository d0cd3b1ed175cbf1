package io.gangway.compat.onesided;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.TextFiles;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class TextFilesTest {
  private static Path save(Communicator world, Path file, byte[] bytes) throws IOException {
    world.barrier();
    if (world.rank() == 0) {
      Files.write(file, bytes);
    }
    world.barrier();
    return file;
  }

  private static Path save(Communicator world, Path file, String text) throws IOException {
    return save(world, file, text.getBytes(StandardCharsets.UTF_8));
  }

  @MpiTest(ranks = {1, 2, 3})
  void aFileIsRewrittenFromItsOwnLines(Communicator world, Path folder) throws IOException {
    for (String text :
        List.of("", "one", "\n\n", "a\r\n語語語語\r\n\r\nb", "x\n" + "é".repeat(900_000) + "\ny\n")) {
      Path file = save(world, folder.resolve("text"), "\uFEFF" + text);
      TextFiles.write(world, file, TextFiles.lines(world, file));
      assertThat(Files.readString(file))
          .isEqualTo(String.join("", text.lines().map(line -> line + "\n").toList()));
    }
  }

  @MpiTest(ranks = {2, 3})
  void eachRankReadsItsPartAndWritesInItsTurn(Communicator world, Path folder) throws IOException {
    Path file = folder.resolve("new");
    List<String> own = IntStream.range(0, 9).mapToObj(i -> world.rank() + " " + i).toList();
    TextFiles.write(world, file, own);
    assertThat(Files.readAllLines(file)).hasSize(9 * world.size()).isSorted();
    assertThat(TextFiles.lines(world, file).toList()).isEqualTo(own);
  }

  @MpiTest(ranks = 2)
  void allRanksRefuseWhatOneCannotRead(Communicator world, Path folder) throws IOException {
    Path file = save(world, folder.resolve("text"), "one\n");
    Path longer = save(world, folder.resolve("longer"), "one\ntwo\n");
    boolean first = world.rank() == 0;
    assertRefused(
        ErrorClass.NO_SUCH_FILE,
        "absent",
        () -> TextFiles.lines(world, first ? file : folder.resolve("absent")));
    assertRefused(ErrorClass.BAD_FILE, "folder", () -> TextFiles.lines(world, folder));
    assertRefused(
        ErrorClass.NOT_SAME, "4 bytes", () -> TextFiles.lines(world, first ? file : longer));
  }

  @MpiTest(ranks = 2)
  void aFailureOnOneRankLeavesTheFileAsItWas(Communicator world, Path folder) throws IOException {
    Path file = save(world, folder.resolve("text"), "kept\n");
    Stream<String> failing = Stream.of("a", "b").map(line -> line + 1 / world.rank());
    assertRefused(ErrorClass.OTHER, "by zero", () -> TextFiles.write(world, file, failing));
    byte[] latin = "plain\ncafé\n".getBytes(StandardCharsets.ISO_8859_1);
    Path other = save(world, folder.resolve("latin"), latin);
    assertRefused(
        ErrorClass.CONVERSION,
        "latin is not valid UTF-8",
        () -> TextFiles.write(world, file, TextFiles.lines(world, other)));
    assertThat(file).hasContent("kept");
  }

  @MpiTest
  void anErrorOnOneRankLeavesNobodyWaiting(Communicator world, Path folder) throws IOException {
    Path file = save(world, folder.resolve("text"), "kept\n");
    Stream<String> lines = Stream.of("a").peek(line -> assertThat(world.rank()).isPositive());
    assertThatThrownBy(() -> TextFiles.write(world, file, lines))
        .isInstanceOf(world.rank() == 0 ? AssertionError.class : MpiException.class)
        .hasMessageContaining("greater than");
    assertThat(file).hasContent("kept");
  }
}
