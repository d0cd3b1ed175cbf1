package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class WordCountTest {
  @MpiTest(ranks = {1, 2, 3, 4})
  void eachWordHasOneLineWithItsCount(Communicator world, Path folder) throws IOException {
    Path text = folder.resolve("text.txt");
    Path counts = folder.resolve("counts.txt");
    if (world.rank() == 0) {
      Files.writeString(
          text, "\uFEFFThe café, the tea.\r\n\r\n" + "Tea for two\n".repeat(500) + "CAFÉ");
    }
    world.barrier();

    WordCount.count(world, text, counts);

    assertThat(Files.readAllLines(counts))
        .containsExactlyInAnyOrder("the 2", "café 2", "tea 501", "for 500", "two 500");
  }
}
