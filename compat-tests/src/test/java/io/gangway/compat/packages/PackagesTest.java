package io.gangway.compat.packages;

import static io.gangway.compat.packages.Commands.CHECKOUT;
import static io.gangway.compat.packages.Commands.JAVA_HOME;
import static io.gangway.compat.packages.Commands.run;
import static io.gangway.compat.packages.Release.only;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Platform;
import io.gangway.bridge.load.Shims;
import io.gangway.compat.support.Page;
import io.gangway.junit.JobResult;
import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a user gets from a release, tried outside the checkout. */
@Tag("slow")
class PackagesTest {
  private static final String ANSWER = "2 ranks say that pi is 3.1415927";

  @TempDir private static Path folder;
  private static Release release;

  @BeforeAll
  static void build() throws IOException {
    List<String> before = gangwayInUsersRepository();
    release = Release.buildIn(folder);
    assertThat(gangwayInUsersRepository()).isEqualTo(before);
  }

  private static List<String> gangwayInUsersRepository() throws IOException {
    Path group = PrivateMaven.USERS_REPOSITORY.resolve("io/gangway");
    try (Stream<Path> files = Files.exists(group) ? Files.walk(group) : Stream.empty()) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }

  @Test
  void newProjectUsesTheBuiltPackages(@TempDir Path user) throws IOException {
    Path project = starter(release.distribution(), user);
    Page tutorial = Page.of("docs/tutorial.md");
    tutorial.save("Rod.java", project.resolve("src/main/java"));
    tutorial.save("RodTest.java", project.resolve("src/test/java"));
    PrivateMaven fresh = new PrivateMaven(user.resolve("repository"));
    assertTestsAndRuns(fresh, project, "-Dgangway.repository=" + release.repository().toUri());
    assertThat(project.resolve("target/surefire-reports/RodTest.txt"))
        .content()
        .containsPattern("Tests run: [24], Failures: 0, Errors: 0, Skipped: 0");
  }

  /** This one is a module: Surefire then splits Gangway between module path and class path. */
  @Test
  void newProjectUsesAnInstalledClone(@TempDir Path user) throws IOException {
    assumeTrue(release.whyNoClone().isEmpty(), () -> release.whyNoClone().orElseThrow());
    Path project = starter(release.sources(), user);
    Files.writeString(
        project.resolve("src/main/java/module-info.java"),
        "module starter { requires io.gangway; }");
    assertTestsAndRuns(release.maven(), project);
  }

  private static Path starter(Path gangway, Path user) {
    run(user, "cp", "-R", gangway.resolve("examples/starter"), ".").assertSuccess();
    return user.resolve("starter");
  }

  private static void assertTestsAndRuns(PrivateMaven maven, Path project, String... options)
      throws IOException {
    MpiLauncher launcher = MpiLauncher.all().get(0);
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-Dgangway.test.mpirun=" + launcher.path(), "package"));
    assertThat(maven.run(project, arguments.toArray(String[]::new)).assertSuccess().stdout())
        .containsPattern("Tests run: [12], Failures: 0, Errors: 0, Skipped: 0");

    Path shaded = project.resolve("target/starter.jar");
    String java = JAVA_HOME.resolve("bin/java").toString();
    JobResult job = launcher.job().command(2, java, "-jar", shaded.toString()).run();
    assertThat(job.assertSuccess().stdout()).contains(ANSWER);
    try (JarFile jar = new JarFile(shaded.toFile())) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Enable-Native-Access"))
          .isEqualTo("ALL-UNNAMED");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "java-api, io.gangway, io/gangway/Communicator",
    "classic-api, io.gangway.classic, mpi/Comm",
    "mpj-api, io.gangway.mpj, mpi/Comm",
    "junit-extension, io.gangway.junit, io/gangway/junit/MpiTest"
  })
  void jarsComeWithSourcesAndJavadoc(String artifact, String module, String type)
      throws IOException {
    assertThat(entries(published(artifact, "-sources.jar"))).contains(type + ".java");
    assertThat(entries(published(artifact, "-javadoc.jar")))
        .contains(module + "/" + type + ".html")
        .noneMatch(page -> page.contains("internal"));
  }

  @Test
  void bomListsThePublishedJarsAndNothingElse() throws IOException {
    List<String> jars;
    try (Stream<Path> files = Files.walk(release.repository())) {
      jars =
          files
              .filter(file -> file.toString().endsWith(".jar"))
              .map(jar -> jar.getParent().getParent().getFileName().toString())
              .distinct()
              .toList();
    }
    String bom = Files.readString(published("bom", ".pom"));
    assertThat(bom).doesNotContain("<parent>");
    assertThat(Stream.of(bom.split("<dependency>")).skip(1))
        .map(dependency -> dependency.split("</?artifactId>")[1])
        // A build that finds no JDK 22 or later leaves that one out.
        .filteredOn(artifact -> jars.contains(artifact) || !artifact.equals("gangway-foreign-api"))
        .containsExactlyInAnyOrderElementsOf(jars);
  }

  private static Path published(String artifact, String ending) throws IOException {
    String version = release.distribution().getFileName().toString().replace("gangway-", "");
    return only(
        release.repository().resolve("io/gangway/gangway-" + artifact + "/" + version), ending);
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  /** The build checks each shim, but not the native code that other projects' jars bring. */
  @Test
  void nativeCodeInTheArchiveSuitsOldClusters(@TempDir Path libraries) throws IOException {
    List<String> ours =
        List.of(Shims.platform(), Platform.RESOURCE_PREFIX, "Linux/" + machine(libraries));
    List<String> checked = new ArrayList<>();
    try (Stream<Path> jars = Files.list(release.distribution().resolve("lib"))) {
      for (Path jar : jars.toList()) {
        try (FileSystem content = FileSystems.newFileSystem(jar)) {
          for (String name : entries(jar)) {
            Path entry = content.getPath(name);
            if (name.endsWith(".so") && ours.stream().anyMatch(entry.getParent()::endsWith)) {
              Path library = Files.copy(entry, libraries.resolve(entry.getFileName().toString()));
              run(CHECKOUT, CHECKOUT.resolve("native/src/build/check-glibc"), library)
                  .assertSuccess();
              checked.add(library.getFileName().toString());
            }
          }
        }
      }
    }
    assertThat(checked).contains("libgangway-boot.so", "libjnidispatch.so");
    assertThat(checked)
        .filteredOn(name -> name.startsWith("libgangway-") && !name.contains("boot"))
        .hasSameSizeAs(Shims.available());
  }

  private static String machine(Path anywhere) {
    return run(anywhere, "uname", "-m").assertSuccess().stdout().strip();
  }

  @Test
  void archiveRunsWhereItIsUnpacked() throws IOException {
    String version = gangway("--version").replace(' ', '-');
    assertThat(release.distribution()).hasFileName(version);
    assertThat(gangway("classpath").split(":"))
        .allSatisfy(
            jar -> assertThat(Path.of(jar)).hasParent(release.distribution().resolve("lib")));
    assertThat(release.distribution().resolve("docs/packages.md")).exists();
    assertThat(release.distribution().resolve("THIRD-PARTY.md")).exists();
    assertThat(release.distribution().resolve("bin/mpjrun.sh")).isExecutable();
    assertThat(entries(release.distribution().resolve("lib/mpj.jar"))).contains("mpi/Comm.class");
    assertThat(release.distribution().resolve("lib/starter.jar")).exists();
  }

  @ParameterizedTest
  @CsvSource({"java-api", "classic-api", "mpj-api"})
  void archiveHasSourcesAndJavadoc(String artifact) throws IOException {
    String version = release.distribution().getFileName().toString().replace("gangway", "");
    for (String ending : List.of("-sources.jar", "-javadoc.jar")) {
      assertThat(release.distribution().resolve("api/gangway-" + artifact + version + ending))
          .hasSameBinaryContentAs(published(artifact, ending));
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OneLibrary#launchers")
  void archiveServesAnOrdinaryUserOfflineWithNoCompiler(MpiLauncher launcher) throws IOException {
    Path classes = folder.resolve("classes");
    Path source = release.distribution().resolve("examples/starter/src/main/java/starter/Pi.java");
    String[] javac = {"-d", classes.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, javac)).isZero();
    // This opens the folders that were made here. The archive's own files keep their modes.
    run(folder, "find", ".", "-type", "d", "-exec", "chmod", "go+rx", "{}", "+").assertSuccess();
    run(classes, "chmod", "-R", "go+r", ".").assertSuccess();

    Path script = Path.of("compat-tests/src/test/resources/packages/ordinary-user.sh");
    JobResult result = OrdinaryUser.run(launcher, folder, script, release.distribution(), classes);
    assertThat(result.assertSuccess().stdout())
        .contains("user " + OrdinaryUser.ID + "\n", "interfaces with an address: lo\n")
        .contains(launcher.library().orElseThrow().toRealPath().toString(), ANSWER)
        .containsPattern(ANSWER + "(?s).*2 ranks");
  }

  private static String gangway(String argument) {
    Path program = release.distribution().resolve("bin/gangway");
    return run(folder, program, argument).assertSuccess().stdout().strip();
  }
}
