package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramSearchTest {
  private static final String MAIN = "public static void main(String[] args) {}";

  private final StringWriter err = new StringWriter();
  @TempDir Path folder;
  private Cache cache;
  private boolean local = true;

  @BeforeEach
  void makeCache() {
    cache = new Cache(folder.resolve("the cache"), folder);
  }

  private Program find(Object name, Object classPath) throws IOException {
    JvmOptions jvm = new JvmOptions(List.of(), Map.of(), Layout.elsewhere(1, 1));
    return new ProgramSearch(List.of(), classPath.toString(), Map.of(), jvm)
        .find(name.toString(), new SourceCompiler(cache, local, new PrintWriter(err)));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Path classesOf(Path source) throws IOException {
    return Path.of(find(source, "").classPath().get(0));
  }

  private Path hello() throws IOException {
    return write("Hello.java", "public class Hello {\n" + MAIN + "\n}\n");
  }

  @Test
  void aByteOrderMarkAndCrlfGiveTheSameClasses() throws IOException {
    Path source = hello();
    Path clean = classesOf(source);
    String saved = "\uFEFF" + Files.readString(source).replace("\n", "\r\n");
    assertThat(classesOf(Files.writeString(source, saved))).isEqualTo(clean);
    assertThat(classesOf(Files.writeString(source, saved + " ", UTF_16LE))).isEqualTo(clean);
    Files.writeString(source, "class Hello {}\n// gr\u00fcn\n", ISO_8859_1);
    assertThatThrownBy(() -> classesOf(source))
        .hasMessageContaining("Hello.java:2: this is not UTF-8");
  }

  @Test
  void aFileBringsItsSourceTreeAndIsCompiledAgainOnlyAfterAChange() throws IOException {
    Path source =
        write("src/a/b/Main.java", "package a.b; class Main { Near n; c.Far f; " + MAIN + "}");
    write("src/a/b/Near.java", "\uFEFFpackage a.b; class Near {}");
    write("src/a/b/Unused.java", "no Java at all");
    Path far = write("src/c/Far.java", "package c; public class Far { int a; }");
    assertThat(find(source, "").mainClass()).isEqualTo("a.b.Main");
    Path first = classesOf(source);
    assertThat(first.resolve("c/Far.class")).exists();

    // A compilation would make and remove a folder there.
    FileTime past = FileTime.fromMillis(1000);
    Files.setLastModifiedTime(first.getParent(), past);
    assertThat(classesOf(source)).isEqualTo(first);
    assertThat(Files.getLastModifiedTime(first.getParent())).isEqualTo(past);

    Files.writeString(far, "package c; public class Far { int b; }");
    assertThat(classesOf(source)).isNotEqualTo(first);
    assertThat(first.resolve("c/Far.class")).as("a running job's classes").exists();
  }

  @Test
  void aFileNeedNotLieInItsPackagesFolderNorHaveItsClasssName() throws IOException {
    Path source =
        write("my job (1).JAVA", "package x.y; record Cell() {} public class Job {" + MAIN + "}");
    assertThat(find(source, "").mainClass()).isEqualTo("x.y.Job");
  }

  @Test
  void anErrorIsShownOnceAndLeavesNothing() throws IOException {
    Path source = write("Bad.java", "class Bad {\n int a = 1 }");
    assertThatThrownBy(() -> find(source, "")).hasMessageContaining("does not compile");
    assertThat(err.toString()).containsOnlyOnce(source + ":2: error: ';' expected");
    assertThat(cache.folder().resolve("programs")).isEmptyDirectory();
  }

  @Test
  void otherHostsGetTheClassesInTheWorkingFolder() throws IOException {
    assertThat(classesOf(hello())).startsWith(cache.folder());
    local = false;
    assertThat(classesOf(hello())).startsWith(folder.resolve(".gangway"));
  }

  @Test
  void withNowhereToWriteTheClassesLastForOneRun() throws IOException {
    write("the cache", "a file");
    write(".gangway", "a file");
    Path classes = classesOf(hello());
    assertThat(classes.resolve("Hello.class")).exists();
    cache.close();
    assertThat(classes.getParent()).doesNotExist();
  }

  @Test
  void whatIsWrongWithAClassIsNamed() throws IOException {
    Path classes =
        classesOf(write("A.java", "package p; class A extends B {" + MAIN + "} class B {}"));
    assertThat(find("p/A", classes).mainClass()).isEqualTo("p.A");
    assertThatThrownBy(() -> find("p.a", classes + ":/absent"))
        .hasMessageContaining("no class p.a in " + classes + ", /absent (which does not exist)");
    assertThatThrownBy(() -> find("A", classes.resolve("p")))
        .hasMessageContaining("with its package");
    assertThatThrownBy(() -> find("p.B", classes)).hasMessageContaining("p.B has no method");
    assertThatThrownBy(() -> find("A.class", classes)).hasMessageContaining("without .class");
    Files.delete(classes.resolve("p/B.class"));
    assertThatThrownBy(() -> find("p.A", classes)).hasMessageContaining("it needs p.B");
    assertThatThrownBy(() -> find("Absent.java", "")).isInstanceOf(NoSuchFileException.class);
  }

  private Path jar(String name, Map<String, String> attributes) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    Path jar = folder.resolve(name);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry("Hello.class"));
      Files.copy(classesOf(hello()).resolve("Hello.class"), out);
    }
    return jar;
  }

  @Test
  void aJarsManifestIsFollowed() throws IOException {
    Path app = jar("my app.jar", Map.of("Main-Class", "Hello", "Add-Opens", "java.base/java.nio"));
    assertThat(find(app, "").words())
        .containsExactly("--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", "" + app, "Hello");
    assertThat(find("Hello", folder + "/*").classPath()).containsExactly("" + app);
    assertThatThrownBy(() -> find(jar("lib.jar", Map.of()), ""))
        .hasMessageContaining("no Main-Class");
    assertThatThrownBy(() -> find(write("text.jar", "text"), "")).hasMessageContaining("not a jar");
  }
}
