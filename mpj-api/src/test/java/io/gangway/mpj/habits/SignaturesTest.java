package io.gangway.mpj.habits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Package {@code mpi} has what a program can use of the one in Debian's {@code libmpj-java}. */
@Tag("mpj")
class SignaturesTest {
  private static final Path JAR = Path.of("/usr/share/java/mpj-0.44.jar");

  /** MPJ Express's own machinery, which no method hands to a program under these names. */
  private static final String MACHINERY =
      "mpi\\.(.*Packer.*|.*Worker|.*Intracomm(Impl)?(?<!\\.Intracomm)|ProcTree|(Max|Min|Sum|Prod|[BL](and|or|xor))(?!loc).*)";

  private static final String DEVICE = ".*(mpjdev\\.(Comm|Group|Request)|mpjbuf\\.Type|UUID)\\b.*";

  @Test
  void everyPublicMemberIsThere() throws Exception {
    assumeTrue(Files.exists(JAR), "Debian's libmpj-java is not installed");
    URL[] jars = {JAR.toUri().toURL(), JAR.resolveSibling("log4j-1.2.jar").toUri().toURL()};
    List<String> compared = new ArrayList<>();
    try (JarFile jar = new JarFile(JAR.toFile());
        URLClassLoader theirs = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
      for (String file : jar.stream().map(ZipEntry::getName).toList()) {
        String name = file.replace(".class", "").replace('/', '.');
        if (name.matches("mpi\\.\\w+") && !name.matches(MACHINERY)) {
          Class<?> type = Class.forName(name, false, theirs);
          if (Modifier.isPublic(type.getModifiers())) {
            assertThat(signatures(Class.forName(name))).as(name).containsAll(signatures(type));
            compared.add(name);
          }
        }
      }
    }
    assertThat(compared).contains("mpi.Intracomm", "mpi.Status", "mpi.Maxloc").hasSize(25);
  }

  private static List<String> signatures(Class<?> type) {
    List<String> all = new ArrayList<>();
    for (Class<?> above = type; above != null; above = above.getSuperclass()) {
      all.add(Modifier.toString(above.getModifiers()) + " " + above.getName());
    }
    for (Field field : type.getFields()) {
      all.add(describe(field, field.getType().getTypeName()));
    }
    Stream.<Executable>concat(Stream.of(type.getMethods()), Stream.of(type.getConstructors()))
        .map(
            call ->
                describe(
                    call,
                    (call instanceof Method method ? method.getReturnType().getTypeName() : "")
                        + Arrays.toString(call.getParameterTypes())))
        .forEach(all::add);
    all.removeIf(line -> line.matches(DEVICE));
    return all;
  }

  private static String describe(Member member, String types) {
    int binding = member.getModifiers() & (Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT);
    return Modifier.toString(binding) + " " + member.getName() + " " + types;
  }
}
