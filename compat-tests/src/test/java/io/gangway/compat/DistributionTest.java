package io.gangway.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.Feature;
import io.gangway.compat.support.Intel;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The packaged distribution as a user meets it: its classpath and doctor commands. */
class DistributionTest {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private static final String GANGWAY =
      System.getProperty("gangway.test.root") + "/cli/target/gangway/bin/gangway";

  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** How the JVM begins its warnings about native access and about Unsafe. */
  private static final String JVM_WARNING = "WARNING: A ";

  private static final String SUM =
      """
      package job;

      public class Sum {
        // Gangway has to find this class, whichever loader has it.
        record Term(int value) implements java.io.Serializable {}

        public static void main(String[] args) {
          io.gangway.Mpi.run(mpi -> {
            Term term = mpi.world().broadcastObject(new Term(21), 0);
            System.out.println("sum " + mpi.world().allReduce(term.value(), io.gangway.Op.SUM));
          });
        }
      }
      """;

  @TempDir private static Path folder;
  private static String classPath;
  private static Path source;
  private static Path classes;

  @BeforeAll
  static void compileJobAgainstTheDistribution() throws IOException {
    classPath = gangway(plain(), "classpath").assertSuccess().stdout().strip();
    classes = folder.resolve("classes");
    source = Files.createDirectory(folder.resolve("job")).resolve("Sum.java");
    Files.writeString(source, SUM);
    compile("-cp", classPath, "-d", classes.toString(), source.toString());
  }

  private static void compile(String... arguments) {
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }

  private static JobBuilder plain() {
    return MpiLauncher.all().get(0).job().withoutLauncher();
  }

  private static JobResult gangway(JobBuilder job, String... args) {
    String[] command = Stream.concat(Stream.of(GANGWAY), Stream.of(args)).toArray(String[]::new);
    return job.environment("JAVA_HOME", System.getProperty("java.home")).command(1, command).run();
  }

  private static JsonObject json(JobResult result) {
    return JsonParser.parseString(result.stdout()).getAsJsonObject();
  }

  private static void assertJobRuns(MpiLauncher launcher, String... arguments) {
    List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(arguments));
    JobResult result = launcher.job().command(2, command.toArray(String[]::new)).run();
    assertThat(result.assertSuccess().stdout()).contains("sum 42");
    assertThat(result.stderr()).doesNotContain(JVM_WARNING);
  }

  @Test
  void classPathHoldsOnlyWhatJobsNeed() {
    List<String> needed =
        new ArrayList<>(List.of("gangway-java-api", "gangway-classic-api", "gangway-jni-bridge"));
    // That module has classes only if the build found a JDK 22 or later.
    if (Files.exists(
        Path.of(System.getProperty("gangway.test.root"), "foreign-api/target/classes/io"))) {
      needed.add("gangway-foreign-api");
    }
    assertThat(classPath.split(":"))
        .extracting(jar -> Path.of(jar).getFileName().toString().replaceFirst("-\\d.*", ""))
        .containsExactlyElementsOf(needed);
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void classPathRunsJob(MpiLauncher launcher) {
    assertJobRuns(launcher, NATIVE_ACCESS, "-cp", classPath + ":" + classes, "job.Sum");
  }

  /** The first release needed JNA, so job scripts name its jar, and programs may have used it. */
  @Test
  void classPathThatNamesJnaStillRuns() {
    Path jna = Path.of(classPath.split(":")[0]).resolveSibling("jna-jpms-5.19.1.jar");
    assertThat(jna).isRegularFile();
    String jars = classPath + ":" + jna + ":" + classes;
    assertJobRuns(MpiLauncher.all().get(0), NATIVE_ACCESS, "-cp", jars, "job.Sum");
  }

  @Test
  void singleSourceFileRuns() {
    assertJobRuns(MpiLauncher.all().get(0), NATIVE_ACCESS, "-cp", classPath, source.toString());
  }

  @Test
  @EnabledForJreRange(minVersion = 24, disabledReason = "Older JDKs do not warn of native access")
  void withoutTheOptionTheJvmWarns() {
    JobResult result = plain().command(1, JAVA, "-cp", classPath + ":" + classes, "job.Sum").run();
    assertThat(result.assertSuccess().stderr()).contains(JVM_WARNING + "restricted method");
  }

  @Test
  void sameJarsServeModularJob() throws IOException {
    Path descriptor = folder.resolve("module-info.java");
    Files.writeString(descriptor, "module job { requires io.gangway; }");
    Path module = folder.resolve("module");
    compile("-p", classPath, "-d", module.toString(), descriptor.toString(), source.toString());
    assertJobRuns(
        MpiLauncher.all().get(0),
        "--enable-native-access=io.gangway.bridge",
        "--module-path=" + classPath + ":" + module,
        "--module=job/job.Sum");
  }

  @Test
  void sameJarsRunWhenShaded() throws IOException {
    Path shaded = folder.resolve("shaded.jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Main-Class", "job.Sum");
    manifest.getMainAttributes().putValue("Class-Path", "classes/");
    manifest.getMainAttributes().putValue("Enable-Native-Access", "ALL-UNNAMED");
    Set<String> names = new HashSet<>(Set.of(JarFile.MANIFEST_NAME));
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(shaded), manifest)) {
      for (String jar : classPath.split(":")) {
        try (ZipFile in = new ZipFile(jar)) {
          for (ZipEntry entry : in.stream().toList()) {
            if (!entry.getName().endsWith("module-info.class") && names.add(entry.getName())) {
              out.putNextEntry(new ZipEntry(entry.getName()));
              try (InputStream content = in.getInputStream(entry)) {
                content.transferTo(out);
              }
            }
          }
        }
      }
    }
    assertJobRuns(MpiLauncher.all().get(0), "-jar", shaded.toString());
  }

  @ParameterizedTest
  @MethodSource("io.gangway.junit.MpiLauncher#all")
  void doctorUnderLauncherReportsItsPair(MpiLauncher launcher) throws IOException {
    JobResult result = gangway(launcher.job(), "doctor", "--json").assertSuccess();
    assertThat(result.stderr()).doesNotContain(JVM_WARNING);
    JsonObject report = json(result);
    JsonObject chosen = report.getAsJsonObject("chosen");
    assertThat(launcher.library().orElseThrow().toRealPath())
        .hasToString(chosen.get("library").getAsString());
    assertThat(Path.of(chosen.get("launcher").getAsString()).toRealPath())
        .isEqualTo(launcher.path().toRealPath());
    assertThat(launcher.name()).contains(chosen.get("version").getAsString());
    assertThat(chosen.getAsJsonObject("features").size()).isEqualTo(Feature.values().length);
    String quirks = chosen.getAsJsonArray("quirks").toString();
    boolean openMpi = launcher.family() == MpiLauncher.Family.OPEN_MPI;
    assertThat(quirks.contains("READ_AND_RESET_FAILS")).isEqualTo(openMpi);
    assertThat(quirks.contains("FREE_WITH_MESSAGES_FAILS")).isEqualTo(!openMpi);
    assertThat(report.has("network")).isEqualTo(openMpi || Intel.is(launcher));
    assertThat(report.getAsJsonArray("shims")).contains(chosen.get("abi"));
    assertThat(report.getAsJsonArray("warnings").toString()).doesNotContain("does not belong");
    assertThat(report.getAsJsonObject("arrays").get("pinnedOnOneCore").getAsBoolean()).isFalse();
    assertThat(report.has("error")).isFalse();
  }

  @Test
  void doctorTellsPeopleTheSame() throws IOException {
    JobBuilder withG1 = plain().environment("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
    assertThat(gangway(withG1, "doctor").assertSuccess().stdout())
        .contains(
            MpiLauncher.all().get(0).library().orElseThrow().toRealPath().toString(),
            "because   GANGWAY_LIBMPI names it",
            "  - MPICH 4.0's MPI_Allgatherv ignores the displacement",
            "one core  " + (Runtime.version().feature() >= 22 ? "pinned" : "copied"));
  }

  @Test
  void doctorWithoutMpiFailsUsefully(@TempDir Path bin) throws IOException {
    // The start script needs this much of PATH.
    Files.copy(Path.of("/usr/bin/readlink"), bin.resolve("readlink"));
    JobResult result = gangway(NoMpi.job(bin), "doctor", "--json");
    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
    JsonObject report = json(result);
    assertThat(report.getAsJsonArray("launchers")).isEmpty();
    assertThat(report.getAsJsonArray("shims")).isNotEmpty();
    assertThat(report.has("chosen")).isFalse();
    assertThat(report.get("error").getAsString()).contains("No MPI library", "apt-get install");
  }

  /** A jar's name has its version, so an upgrade too makes somebody look at the licence again. */
  @Test
  void everyThirdPartyJarIsListedWithItsLicence() throws IOException {
    Path lib = Path.of(classPath.split(":")[0]).getParent();
    String list = Files.readString(lib.resolveSibling("THIRD-PARTY.md"));
    Pattern row = Pattern.compile("(?m)^\\| `(.+\\.jar)` \\| \\w[^|]+\\| \\w[^|]+\\| <http");
    try (Stream<Path> jars = Files.list(lib)) {
      assertThat(jars.map(jar -> jar.getFileName().toString()))
          .filteredOn(jar -> !jar.matches("(gangway-.*|mpj|starter)\\.jar"))
          .as("the jars in lib, which cli/src/main/dist/THIRD-PARTY.md must list")
          .containsExactlyInAnyOrderElementsOf(
              row.matcher(list).results().map(match -> match.group(1)).toList());
    }
  }

  @Test
  void versionIsThatOfTheJars() {
    String version = gangway(plain(), "--version").assertSuccess().stdout().strip();
    assertThat(classPath).contains(version.replace("gangway ", "gangway-java-api-") + ".jar");
  }
}
