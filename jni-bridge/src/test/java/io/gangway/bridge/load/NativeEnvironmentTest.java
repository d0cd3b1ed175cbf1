package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class NativeEnvironmentTest {
  @Test
  void firstValueStaysEvenIfEmpty() {
    assertThat(NativeEnvironment.get("GANGWAY_TEST_FRESH")).isNull();
    assertThat(NativeEnvironment.set("GANGWAY_TEST_FRESH", "")).isTrue();
    assertThat(NativeEnvironment.set("GANGWAY_TEST_FRESH", "later")).isFalse();
    assertThat(NativeEnvironment.get("GANGWAY_TEST_FRESH")).isEmpty();
  }

  @Test
  void keepsTheUsersValue() {
    assertThat(NativeEnvironment.set("PATH", "other")).isFalse();
    assertThat(NativeEnvironment.get("PATH")).isEqualTo(System.getenv("PATH"));
  }

  @Test
  void refusesWhatNoEnvironmentCanHold() {
    assertThatIllegalArgumentException().isThrownBy(() -> NativeEnvironment.set("A=B", "1"));
    assertThatIllegalArgumentException().isThrownBy(() -> NativeEnvironment.set("", "1"));
    assertThatIllegalArgumentException().isThrownBy(() -> NativeEnvironment.set("A", "1\0"));
  }

  @Test
  void longValueComesBackWhole() {
    String value = "0123456789".repeat(10_000);
    assertThat(NativeEnvironment.set("GANGWAY_TEST_LONG", value)).isTrue();
    assertThat(NativeEnvironment.get("GANGWAY_TEST_LONG")).isEqualTo(value);
  }
}
