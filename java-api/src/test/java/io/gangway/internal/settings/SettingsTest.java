package io.gangway.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.ProgressMode;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static void set(String value) {
    Settings.override(Map.of("some.thing", value));
  }

  @AfterEach
  void clear() {
    Settings.override(Map.of());
    System.clearProperty("gangway.some.thing");
  }

  @ParameterizedTest
  @CsvSource({"200us,200000", "' 500 MS ',500000000", "1.5s,1500000000", "2m,120000000000", "'',7"})
  void readsTimes(String text, long nanos) {
    set(text);
    assertThat(Settings.nanos("some.thing", 7)).isEqualTo(nanos);
  }

  @ParameterizedTest
  @ValueSource(strings = {"500", "ms", "0s", "-1s", "1,5s", "soon"})
  void refusesWhatIsNoTime(String text) {
    set(text);
    assertThatThrownBy(() -> Settings.nanos("some.thing", 7))
        .hasMessageContainingAll("GANGWAY_SOME_THING", '"' + text + '"', "500ms");
  }

  @Test
  void readsSharesAndChoices() {
    set("5 %");
    assertThat(Settings.fraction("some.thing", 1)).isEqualTo(0.05);
    assertThatThrownBy(() -> Settings.choice("some.thing", ProgressMode.AUTO))
        .hasMessageContaining("[auto, manual, off]");
    set("Off\r");
    assertThat(Settings.choice("some.thing", ProgressMode.AUTO)).isEqualTo(ProgressMode.OFF);
  }

  @Test
  void theBuilderWinsOverAProperty() {
    System.setProperty("gangway.some.thing", "property");
    assertThat(Settings.text("some.thing")).isEqualTo("property");
    set("builder");
    assertThat(Settings.text("some.thing")).isEqualTo("builder");
  }
}
