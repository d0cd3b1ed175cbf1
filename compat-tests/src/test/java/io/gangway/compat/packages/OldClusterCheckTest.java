package io.gangway.compat.packages;

import static io.gangway.compat.packages.Commands.CHECKOUT;
import static io.gangway.compat.packages.Commands.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.junit.JobResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The build's check on each shim refuses what an old cluster could not load. */
@Tag("slow")
class OldClusterCheckTest {
  @TempDir private Path folder;

  @Test
  void oldSymbolsPass() {
    assertThat(check("-O2").assertSuccess().output()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-DRECENT | needs more than glibc 2.17: GLIBC_2.25, for getentropy@GLIBC_2.25.",
        "-Wl,-z,now | binds at load",
        "-l:libgcc_s.so.1 | may depend on glibc alone, but needs libgcc_s.so.1"
      })
  void eachFaultIsNamed(String flag, String complaint) {
    JobResult result = check(flag);
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stderr()).contains(complaint);
  }

  /** Some distributions' compilers pack them by default. */
  @Test
  void packedRelocationsAreRefused() {
    JobResult result = check("-Wl,-z,pack-relative-relocs");
    assumeTrue(
        run(folder, "readelf", "--version-info", "shim.so").stdout().contains("DT_RELR"),
        "This linker or this glibc is too old to pack relocations");
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.stderr()).contains("needs more than glibc 2.17: GLIBC_ABI_DT_RELR.");
  }

  private JobResult check(String flag) {
    Path source = CHECKOUT.resolve("compat-tests/src/test/resources/packages/shim.c");
    String linking = "-Wl,-z,lazy,--no-as-needed,-l:libdl.so.2";
    run(folder, "gcc", "-shared", "-fPIC", source, "-o", "shim.so", linking, flag).assertSuccess();
    return run(folder, CHECKOUT.resolve("native/src/build/check-shim"), "shim.so");
  }
}
