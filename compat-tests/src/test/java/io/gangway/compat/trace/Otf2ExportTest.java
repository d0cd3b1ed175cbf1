package io.gangway.compat.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.analysis.Explanation;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the recorder really writes arrives in OTF2. The export is the same for every library. */
@Tag("slow")
class Otf2ExportTest {
  @TempDir Path folder;

  @Test
  void otf2PrintFindsEveryKindOfMessageOnBothSides() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "otf2-print"))),
        "there is no otf2-print on PATH; Debian's package is otf2-tools");
    MpiLauncher.all()
        .get(0)
        .job()
        .java(2, RecordedJobs.class, "everything", folder.toString())
        .run()
        .assertSuccess();
    try (Explanation explanation =
        Explanation.of(folder, 1, Explanation.DEFAULT_MIN_DELAY, done -> {})) {
      assertThat(explanation.writeOtf2(folder, done -> {})).as("nothing is left out").hasSize(1);
    }

    Path output = folder.resolve("printed.txt");
    Process print =
        new ProcessBuilder("otf2-print", "--warnings-as-errors", folder + "/traces.otf2")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(print.waitFor(60, TimeUnit.SECONDS)).as("otf2-print ended").isTrue();
    } finally {
      print.destroyForcibly();
    }
    String printed = Files.readString(output);
    assertThat(print.exitValue()).as(printed).isZero();
    for (String side : List.of("SEND", "RECV")) {
      assertThat(
              Pattern.compile("MPI_I?" + side + " .*Tag: (\\d+)")
                  .matcher(printed)
                  .results()
                  .map(found -> Integer.parseInt(found.group(1))))
          .containsExactlyInAnyOrder(1, 2, 3, 4, 5, 5, 6, 7, 8, 9, 10, 11, 11, 12, 13, 14);
    }
    assertThat(printed)
        .doesNotContain("INVALID")
        .contains("Communicator: \"reversed <b>\"", "Region: \"r\u00e9gion\"", "RecordedJobs.java:")
        .containsPattern("MPI_COLLECTIVE_END .*BCAST.*Root: 1 ")
        .containsPattern("NON_BLOCKING_COLLECTIVE_COMPLETE .*BARRIER");
  }
}
