package io.gangway.compat.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.compat.support.GangwayRun;
import io.gangway.compat.support.OneLibrary;
import io.gangway.compat.support.Page;
import io.gangway.compat.support.Page.Block;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each {@code gangway run} command of the tutorial on the page's own program, and expects the
 * output that follows it there. {@code PackagesTest} runs the page's JUnit test, with Maven.
 */
class TutorialTest {
  private static final Page TUTORIAL = Page.of("docs/tutorial.md");

  @TempDir private static Path folder;

  /** In the output, three dots stand for any text. */
  record Step(String command, String output) {
    String program() {
      return command.substring(command.lastIndexOf(' ') + 1);
    }

    @Override
    public String toString() {
      return command;
    }
  }

  static List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    List<Block> blocks = TUTORIAL.blocks();
    for (int i = 0; i < blocks.size(); i++) {
      if (blocks.get(i).text().startsWith("gangway run ")) {
        assertThat(blocks.get(i + 1).language()).isEqualTo("text");
        steps.add(new Step(blocks.get(i).text().strip(), blocks.get(i + 1).text()));
      }
    }
    return steps;
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("steps")
  void commandPrintsWhatThePageShows(Step step) throws IOException {
    TUTORIAL.save(step.program(), folder);
    MpiLauncher launcher = OneLibrary.launcher();
    List<String> words = new ArrayList<>(List.of(step.command().split(" ")));
    words.set(0, GangwayRun.GANGWAY);
    words.addAll(2, List.of("--mpirun", launcher.path().toString()));
    JobBuilder job = launcher.job().withoutLauncher().command(1, words.toArray(String[]::new));
    GangwayRun.unaided(job.directory(folder), launcher, folder.resolve("cache"));
    JobResult result = job.run();
    String output = result.output();
    assertThat(result.exitCode() != 0).as(output).isEqualTo(words.contains("--verify"));
    for (String line : step.output().split("\n")) {
      assertThat(output)
          .containsPattern("(?m)^" + Pattern.quote(line).replace("...", "\\E.*\\Q") + "$");
    }
  }

  @Test
  void everyProgramIsRun() {
    List<String> run = new ArrayList<>(List.of(TUTORIAL.program("RodTest.java")));
    steps().forEach(step -> run.add(TUTORIAL.program(step.program())));
    assertThat(TUTORIAL.blocks("java")).containsExactlyInAnyOrderElementsOf(run);
  }
}
