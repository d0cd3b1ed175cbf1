package io.gangway.compat.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SupportTest {
  private static native int worldSize();

  @MpiTest
  void ranksBuildOneLibraryAgainstTheirOwnMpi(Mpi mpi, MpiLauncher launcher) {
    System.load(CCompiler.sharedLibrary(launcher, "/c/support/world_size.c").toString());
    mpi.callNative(() -> assertThat(worldSize()).isEqualTo(2));
  }

  @MpiTest
  void aSignalIsSeenOnlyOnceItIsRaised(Communicator world, Path folder) {
    Signals signals = new Signals(folder);
    if (world.rank() == 0) {
      assertThat(signals.await("answer", Duration.ofMillis(10))).isFalse();
      signals.raise("question");
      signals.await("answer");
    } else {
      signals.await("question");
      signals.raise("answer");
    }
    assertThat(signals.isRaised("answer")).isTrue();
  }

  @Test
  void eachFamilyIsChosenOnce() {
    assertThat(OnePerFamily.launchers())
        .extracting(MpiLauncher::family)
        .doesNotHaveDuplicates()
        .hasSameElementsAs(MpiLauncher.all().stream().map(MpiLauncher::family).toList());
  }
}
