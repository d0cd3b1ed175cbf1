package io.gangway.internal.tuning;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private static Profile parse(String text) throws IOException {
    return Profile.parse(Line.split(text, "job.properties"), Path.of("job.properties"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"MV2_SMP_EAGERSIZE=64k", "mv2_smp_eagersize = 64k", "env.MV2_SMP_EAGERSIZE = 64k"})
  void aSettingOfMvapich2IsOneForTheEnvironment(String text) throws IOException {
    assertThat(parse(text).settings())
        .extracting(Setting::name, Setting::value)
        .containsExactly(tuple("env.MV2_SMP_EAGERSIZE", "64k"));
  }

  @Test
  void readsTheSampleOfFormat1() throws IOException {
    Profile profile = Profile.read(Path.of("src/test/resources/profiles/format-1.properties"));

    assertThat(profile.library()).isEqualTo("Open MPI 4.1.4");
    assertThat(profile.settings())
        .extracting(Setting::name, Setting::value)
        .containsExactly(
            tuple("btl_vader_eager_limit", "32k"),
            tuple("coll_tuned_use_dynamic_rules", "true"),
            tuple("coll_tuned_allreduce_algorithm", "ring"),
            tuple("btl", "self,vader"),
            tuple("env.UCX_RNDV_THRESH", "262144"));
    assertThat(profile.settings().get(0).origin()).endsWith("format-1.properties:5");
    assertThat(profile.hasRules()).isFalse();
  }

  @Test
  void readsTheSampleOfFormat2ThroughALink(@TempDir Path folder) throws IOException {
    Path sample = Path.of("src/test/resources/profiles/format-2.properties").toRealPath();

    Profile profile = Profile.read(Files.createSymbolicLink(folder.resolve("default"), sample));

    assertThat(profile.library()).isEqualTo("Open MPI 4.1.4");
    assertThat(profile.ranks()).isEqualTo(4);
    assertThat(profile.settings())
        .extracting(Setting::name, Setting::value)
        .containsExactly(
            tuple("coll_tuned_use_dynamic_rules", "true"),
            tuple("coll_tuned_dynamic_rules_filename", "" + sample.resolveSibling("site.rules")));
  }

  @ParameterizedTest
  @CsvSource({"1, site.rules", "2, /etc/site.rules", "2, ''"})
  void leavesOtherPathsOfRulesAlone(int format, String path) throws IOException {
    String text = "coll_tuned_dynamic_rules_filename = " + path + "\nprofile.format = " + format;

    assertThat(parse(text).settings()).extracting(Setting::value).containsExactly(path);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "btl=self,tcp",
        "\uFEFFbtl = self,tcp\r\n\r\n",
        "\r  btl\t:\tself,tcp  \r",
        "BTL self,tcp",
        "btl\u00A0=\u00A0\u201Cself,tcp\u201D",
        "! note\n# ends in \\\nbtl = 'self,tcp'  # it's the network",
        "btl = self,\\\n    tcp",
        "export OMPI_MCA_btl=\"self,tcp\"",
        "--mca btl self,tcp",
        "btl = self,tcp\nbtl = self,tcp"
      })
  void readsALineHoweverItIsTyped(String text) throws IOException {
    assertThat(parse(text).settings())
        .extracting(Setting::name, Setting::value)
        .containsExactly(tuple("btl", "self,tcp"));
  }

  @ParameterizedTest
  @CsvSource({
    "mpir_cvar_nolocal, MPIR_CVAR_NOLOCAL",
    "MPICH_NOLOCAL, MPIR_CVAR_NOLOCAL",
    "MVP_NOLOCAL, MPIR_CVAR_NOLOCAL",
    "ENV.Mixed_case, env.Mixed_case"
  })
  void spellsNamesAsTheLibraryDoes(String typed, String name) throws IOException {
    assertThat(parse(typed + " = 1").settings().get(0).name()).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "btl                | expected 'variable = value'",
        "[section]          | expected 'variable = value'",
        "= 4                | is not a variable's name",
        "eager-limit = 4    | 'eager-limit' is not a variable's name",
        "env. = 4           | is not a variable's name",
        "a = 2              | is set to '2' here, but to '1' at job.properties:1",
        "b = x\\ny          | must be one line",
        "b = C:\\users      | write a backslash",
        "profile.ranks = 0  | must be a number of ranks",
        "profile.format = 3 | needs a later Gangway"
      })
  void namesTheLineAndTheFault(String line, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("a = 1\n\n" + line))
        .withMessageStartingWith("job.properties:3: ")
        .withMessageContaining(fault);
  }

  @Test
  void anEmptyLibraryLineNamesNoLibrary() throws IOException {
    assertThat(parse("profile.library =\na = 1").library()).isNull();
  }

  @Test
  void refusesWhatIsNoSmallTextFile(@TempDir Path folder) throws IOException {
    Path wide = Files.writeString(folder.resolve("wide"), "a = 1", UTF_16);
    Path large = Files.write(folder.resolve("large"), new byte[(1 << 20) + 1]);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Profile.read(wide))
        .withMessageContaining("Save it as UTF-8");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Profile.read(large))
        .withMessageContaining("1 MiB");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Profile.read(folder))
        .withMessageContaining("is a folder");
  }

  @Test
  void suggestsOnlyNamesThatAreNear() {
    List<String> names = List.of("btl_tcp_eager_limit", "btl_tcp_links", "MPIR_CVAR_NOLOCAL");

    assertThat(Suggestions.didYouMean("btl_tcp_eagre_limit", names))
        .isEqualTo(" Did you mean btl_tcp_eager_limit?");
    assertThat(Suggestions.didYouMean("nolocal", names)).contains("MPIR_CVAR_NOLOCAL");
    assertThat(Suggestions.didYouMean("MPIR_CVAR_COLOUR", names)).isEmpty();
  }
}
