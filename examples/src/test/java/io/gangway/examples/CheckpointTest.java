package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
  /** Two cells, 0.5 and 0.25, at step 7. */
  private static final byte[] VERSION_1 =
      HexFormat.of()
          .parseHex(
              "43484b504f494e54010000000000000002000000000000000700000000000000"
                  + "000000000000e03f000000000000d03f");

  @MpiTest(ranks = 4)
  void aRestartOnOtherRanksMatchesAnUnbrokenRun(Communicator world, Path folder)
      throws IOException {
    Path path = folder.resolve("state");
    try (Communicator some = world.split(world.rank() == 0 ? 1 : 0, 0)) {
      if (world.rank() > 0) {
        Checkpoint before = new Checkpoint(some, 1001);
        before.advance(40);
        before.save(path);
      }
    }
    world.barrier();
    Checkpoint resumed = new Checkpoint(world, 1001);
    resumed.load(path);
    resumed.advance(60);
    Checkpoint unbroken = new Checkpoint(world, 1001);
    unbroken.advance(100);

    assertThat(resumed.step).isEqualTo(100);
    assertThat(resumed.values).isEqualTo(unbroken.values);
  }

  @MpiTest(ranks = 4)
  void readsTheSampleOfVersion1AndRefusesOtherFiles(Communicator world, Path folder)
      throws IOException {
    Path sample = folder.resolve("sample");
    Path cut = folder.resolve("cut");
    Path text = folder.resolve("text");
    if (world.rank() == 0) {
      Files.write(sample, VERSION_1);
      Files.write(cut, Arrays.copyOf(VERSION_1, 40));
      Files.writeString(text, "notes");
    }
    world.barrier();
    Checkpoint state = new Checkpoint(world, 2);
    state.load(sample);

    double[][] byRank = {{}, {0.5}, {}, {0.25}};
    assertThat(state.values).isEqualTo(byRank[world.rank()]);
    assertThat(state.step).isEqualTo(7);
    assertThatThrownBy(() -> state.load(cut)).hasMessage(cut + " does not hold 2 cells");
    assertThatThrownBy(() -> state.load(text)).hasMessageContaining("is not a checkpoint");
  }

  @Test
  void theProgramResumesWhereItStopped(@TempDir Path folder) {
    String path = folder.resolve("state").toString();
    MpiLauncher launcher = MpiLauncher.all().get(0);

    assertThat(launcher.job().java(2, Checkpoint.class, path).run().assertSuccess().stdout())
        .contains("steps 0 to 100: mean 0.5");
    assertThat(launcher.job().java(1, Checkpoint.class, path).run().assertSuccess().stdout())
        .contains("steps 100 to 200: mean 0.5");
  }
}
