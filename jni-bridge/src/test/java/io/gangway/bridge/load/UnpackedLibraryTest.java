package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnpackedLibraryTest {
  @TempDir private Path folder;

  private static UnpackedLibrary unpack(Path into, byte... content) {
    return UnpackedLibrary.of(new ByteArrayInputStream(content), into);
  }

  @Test
  void eachCopyIsPrivateAndGoneAfterUse() throws IOException {
    try (UnpackedLibrary first = unpack(folder, (byte) 1);
        UnpackedLibrary second = unpack(folder, (byte) 2)) {
      assertThat(first.file()).hasBinaryContent(new byte[] {1});
      assertThat(second.file()).hasBinaryContent(new byte[] {2});
      Path own = first.file().getParent();
      assertThat(own).hasParent(folder);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
          .isEqualTo("rwx------");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void unusableFolderNamesTheCure() {
    assertThatThrownBy(() -> unpack(folder.resolve("absent")))
        .hasMessageContainingAll("absent does not exist", "-Djava.io.tmpdir=");
    // Not even root can create a file there.
    assertThatThrownBy(() -> unpack(Path.of("/proc")))
        .hasMessageContainingAll("/proc is not writable", "-Djava.io.tmpdir=");
  }
}
