package io.gangway.cli.tune.result;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.tuning.Profile;
import io.gangway.internal.tuning.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileFilesTest {

  @Test
  void anyValueThatIsWrittenReadsBack(@TempDir Path folder) throws IOException {
    Random random = new Random(6);
    String alphabet = "a1 #!=:\\\"'\u00A0\u201C\u00E9";
    for (int i = 0; i < 2000; i++) {
      StringBuilder value = new StringBuilder();
      random.ints(i % 7, 0, alphabet.length()).forEach(at -> value.append(alphabet.charAt(at)));
      Profile written = new Profile("MPICH 5.0.2", List.of(Setting.of("a", "" + value, "test")));

      String text = ProfileFiles.text(written, "a comment\nb = not a setting");
      Profile read = Profile.read(Files.writeString(folder.resolve("profile"), text));

      assertThat(read.library()).isEqualTo("MPICH 5.0.2");
      assertThat(read.settings()).extracting(Setting::value).containsExactly("" + value);
    }
  }
}
