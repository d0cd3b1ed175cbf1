package io.gangway.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class CompilationTest {
  /** The JVM ignores a pattern that a renaming has left behind. */
  @Test
  void everySeamNamesAMethod() throws ClassNotFoundException {
    for (String seam : Compilation.SEAMS) {
      String[] parts = seam.split("\\.", -1);
      String type = "io.gangway.internal." + parts[0].replace('/', '.');
      assertThat(Class.forName(type, false, getClass().getClassLoader()).getDeclaredMethods())
          .extracting(Method::getName)
          .as(seam)
          .anyMatch(name -> name.equals(parts[1]) || parts[1].equals("*"));
    }
  }
}
