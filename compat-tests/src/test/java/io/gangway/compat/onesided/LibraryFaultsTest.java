package io.gangway.compat.onesided;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.FileMode;
import io.gangway.Mpi;
import io.gangway.ParallelFile;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Shows in C that what Gangway refuses or cannot put right on one library is that library's fault.
 */
@Tag("slow")
class LibraryFaultsTest {
  @Test
  void openMpi4CrashesOnSwappingALongOfAnAllocatedWindow() {
    assertThat(onOpenMpi4(2, "swap_allocated_long")).contains("Segmentation fault");
  }

  @Test
  void openMpi4CountsAShortOrderedReadAsWhole(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("five"), new byte[5 * Integer.BYTES]);
    assertThat(onOpenMpi4(3, "short_ordered_read", file.toString())).contains("read 6 ints");
  }

  @MpiTest
  void noLibraryTakesARegisteredRepresentation(Mpi mpi, MpiLauncher library, Path folder) {
    Path path = folder.resolve("rank" + mpi.world().rank());
    ParallelFile file = ParallelFile.open(mpi.self(), path, FileMode.WRITE, FileMode.CREATE);
    assertThat(Gaps.takesOwnRepresentation(library, file))
        .as("this library makes MPI_Register_datarep worth offering")
        .isFalse();
    file.close();
  }

  private static String onOpenMpi4(int ranks, String name, String... args) {
    List<MpiLauncher> faulty =
        MpiLauncher.all().stream().filter(one -> one.name().startsWith("openmpi-4")).toList();
    assumeTrue(!faulty.isEmpty(), "Open MPI 4 is not installed");
    List<String> command = new ArrayList<>(List.of(args));
    command.add(0, CCompiler.program(faulty.get(0), "/c/onesided/" + name + ".c").toString());
    return faulty.get(0).job().command(ranks, command.toArray(String[]::new)).run().output();
  }
}
