package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JniWarningsTest {
  private static final String WHILE_LOADING_JNA =
      """
      WARNING: JNI local refs: 33, exceeds capacity: 32
      \tat jdk.internal.loader.NativeLibraries.load(java.base@17.0.15/Native Method)
      \t- locked <0x00000006876766b0> (a java.util.HashSet)
      \tat java.lang.System.load(java.base@17.0.15/System.java:1970)
      \tat com.sun.jna.Native.loadNativeDispatchLibrary(Native.java:1082)
      \tat io.gangway.Mpi.init(Mpi.java:3)
      """;

  private static final String IN_A_CALLBACK_OF_JNA =
      """
      WARNING in native method: JNI call made without checking exceptions when required to
      \tat org.example.Solver$Kernel.step(Native Method)
      \tat com.sun.jna.Native.invokeInt(Native Method)
      """;

  @Test
  void jnasOwnWarningsAreDropped() {
    String left = JniWarnings.withoutThoseOfJna("before\n" + WHILE_LOADING_JNA + "after\n");
    assertThat(left).isEqualTo("before\nafter\n");
    assertThat(JniWarnings.areIn(left)).isFalse();
  }

  @Test
  void anyOtherWarningStaysWhole() {
    String left = JniWarnings.withoutThoseOfJna(WHILE_LOADING_JNA + IN_A_CALLBACK_OF_JNA);
    assertThat(left).isEqualTo(IN_A_CALLBACK_OF_JNA);
    assertThat(JniWarnings.areIn(left)).isTrue();
  }
}
