package io.gangway.compat.tuning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.Gangway;
import io.gangway.compat.support.Intel;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class VarsCommandTest {
  private static final Pattern OMPI_INFO =
      Pattern.compile("(?m)^mca:\\w+:\\w+:param:(\\w+):value:\"?(.*?)\"?$");
  private static final Pattern MPIVARS =
      Pattern.compile("(?m)^\\t(MPIR_CVAR_\\w+) *(?:=(.*?))?\\tSCOPE_");

  private static Map<String, JsonObject> control(JobResult result) {
    Map<String, JsonObject> entries = new TreeMap<>();
    JsonObject document = JsonParser.parseString(result.assertSuccess().stdout()).getAsJsonObject();
    for (JsonElement element : document.getAsJsonArray("control")) {
      entries.put(element.getAsJsonObject().get("name").getAsString(), element.getAsJsonObject());
    }
    return entries;
  }

  /** mpivars starts MPI, which changes some values, and ompi_info does not. */
  private static JobBuilder job(MpiLauncher launcher) {
    return launcher.family() == Family.OPEN_MPI ? launcher.job().withoutLauncher() : launcher.job();
  }

  /** Returns each name with its value, which is null where the tool prints none. */
  private static Map<String, String> librarysOwnList(MpiLauncher launcher) {
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    String tool = launcher.path().resolveSibling(openMpi ? "ompi_info" : "mpivars").toString();
    String[] command =
        openMpi ? new String[] {tool, "--all", "--internal", "--parsable"} : new String[] {tool};
    String output = job(launcher).command(1, command).run().stdout();
    Map<String, String> values = new TreeMap<>();
    for (Matcher line = (openMpi ? OMPI_INFO : MPIVARS).matcher(output); line.find(); ) {
      values.put(line.group(1), line.group(2));
    }
    return values;
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerInstallation#launchers")
  void agreesWithTheLibrarysOwnTool(MpiLauncher launcher) {
    assumeFalse(Intel.is(launcher), "Intel MPI has no tool that lists its MPI_T variables");
    Map<String, String> expected = librarysOwnList(launcher);
    Map<String, JsonObject> actual =
        control(job(launcher).java(1, Gangway.class, "vars", "--json").run());
    // Open MPI 5 has no value for these under MPI_T.
    expected.keySet().removeIf(name -> name.matches("coll_ucc_print_\\w+_version|mpi_ft_verbose"));
    // Each launch has its own temporary folder.
    expected.replaceAll((name, value) -> name.endsWith("_tmpdir_base") ? null : value);

    assertThat(expected).hasSizeGreaterThan(300);
    assertThat(actual.keySet()).containsAll(expected.keySet());
    // ompi_info leaves out some synonyms, and variables that belong to no framework.
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    assertThat(actual).hasSizeLessThanOrEqualTo(expected.size() * (openMpi ? 11 : 10) / 10);
    Map<String, String> differences = new TreeMap<>();
    expected.forEach(
        (name, value) -> {
          JsonObject entry = actual.get(name);
          if (value != null && !agrees(entry, value)) {
            differences.put(name, value + " against " + entry.get("value"));
          }
        });
    assertThat(differences).isEmpty();
  }

  private static boolean agrees(JsonObject entry, String printed) {
    JsonElement value = entry.get("value");
    if (entry.get("type").getAsString().equals("double")) {
      return value.getAsDouble() == Double.parseDouble(printed);
    }
    if (entry.has("choices")
        && value.getAsJsonPrimitive().isNumber()
        && !printed.matches("-?\\d+")) {
      // ompi_info spells a set of flags out, and leaves out the bits that have no name.
      long named = 0;
      long all = 0;
      for (Map.Entry<String, JsonElement> flag : entry.getAsJsonObject("choices").entrySet()) {
        all |= flag.getValue().getAsLong();
        named |=
            ("," + printed + ",").contains("," + flag.getKey() + ",")
                ? flag.getValue().getAsLong()
                : 0;
      }
      return named == (value.getAsLong() & all);
    }
    return value.getAsString().equals(printed);
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void underALauncherOneRankPrintsWhatDiffersFromTheDefaults(MpiLauncher launcher) {
    boolean openMpi = launcher.family() == Family.OPEN_MPI;
    String name = openMpi ? "btl_tcp_eager_limit" : "MPIR_CVAR_BCAST_SHORT_MSG_SIZE";

    Map<String, JsonObject> changed =
        control(
            launcher
                .job()
                .environment((openMpi ? "OMPI_MCA_" : "") + name, "20000")
                .java(2, Gangway.class, "vars", "--json", "--changed", "short")
                .run());

    assertThat(changed).containsOnlyKeys(name);
    assertThat(changed.get(name).get("value").getAsInt()).isEqualTo(20000);
    assertThat(changed.get(name).get("default").getAsInt()).isEqualTo(openMpi ? 65536 : 12288);
  }
}
