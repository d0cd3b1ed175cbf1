package io.gangway.bridge.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Explicit choices that fail. None loads an MPI, so they can share a JVM. */
class LoaderTest {
  private static final Path JDK = Path.of(System.getProperty("java.home"));
  private static final Path OTHER_LIBRARY = JDK.resolve("lib/libjava.so");

  @TempDir private Path folder;

  private static void assertRefused(Object setting, String... words) {
    assertThatThrownBy(() -> Loader.load(setting.toString()))
        .isInstanceOf(LoadException.class)
        .hasMessageContainingAll(words);
  }

  /** Builds a library that only answers the loader's questions. */
  private Path imitation(String... definitions) throws IOException, InterruptedException {
    assumeTrue(
        !Installations.onPath(List.of("cc"), System.getenv("PATH")).isEmpty(),
        "needs a C compiler");
    Path source = Files.writeString(folder.resolve("mpi.c"), String.join("\n", definitions));
    Path library = folder.resolve("libimitation.so");
    Process cc =
        new ProcessBuilder("cc", "-shared", "-fPIC", source.toString(), "-o", library.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(cc.getInputStream().readAllBytes(), UTF_8);
    assertThat(cc.waitFor()).as(output).isZero();
    return library;
  }

  @Test
  void missingFile() {
    assertRefused(" " + folder.resolve("absent.so") + "\r", "absent.so as", "no such file");
  }

  @Test
  void folderSuggestsItsLibrary() throws IOException {
    Path library = new FakeMachine(folder).file("lib/libmpi.so.12", "");
    assertRefused(folder.toRealPath(), "is a folder", "Did you mean " + library);
  }

  @Test
  void libraryForAnotherProcessor() throws IOException {
    boolean onArm = System.getProperty("os.arch").equals("aarch64");
    byte[] library = Files.readAllBytes(OTHER_LIBRARY);
    library[18] = (byte) (onArm ? 62 : 183);
    assertRefused(
        Files.write(folder.resolve("a.so"), library), "built for " + (onArm ? "amd64" : "aarch64"));
  }

  @Test
  void textFile() throws IOException {
    assertRefused(Files.writeString(folder.resolve("a.so"), "text".repeat(99)), "not a shared");
  }

  @Test
  void libraryThatIsCutShort() throws IOException {
    byte[] whole = Files.readAllBytes(OTHER_LIBRARY);
    for (int length : new int[] {100, 5000}) {
      assertRefused(Files.write(folder.resolve("a.so"), Arrays.copyOf(whole, length)), "cut short");
    }
  }

  @Test
  void libraryThatIsNoMpi() {
    assertRefused(OTHER_LIBRARY, "libjava.so", "not an MPI library");
  }

  @Test
  void dynamicLinkersReasonIsKept() throws Exception {
    assertRefused(imitation("extern int absent; int *p = &absent;"), "undefined symbol: absent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ompi_mpi_comm_world | 3 | Open MPI v2.1.6, package: x | it is Open MPI v2.1.6, and Gangway",
        "ompi_mpi_comm_world | 5 | Open MPI v6.0.0 | supports Open MPI 4 and 5",
        "MPIR_Dup_fn | 2 | MPICH2 | MPI 2.1, not 3.1 or later",
        "other | 3 | Other MPI 1.0 | it is Other MPI 1.0, whose ABI"
      })
  void mpiThatNoShimFits(String symbol, int major, String version, String message)
      throws Exception {
    assertRefused(
        imitation(
            "#include <string.h>",
            "int PMPI_Init, " + symbol + ";",
            "int PMPI_Get_version(int *a, int *b) { *a = " + major + "; *b = 1; return 0; }",
            "int PMPI_Get_library_version(char *s) { strcpy(s, \"" + version + "\"); return 0; }"),
        message);
  }
}
