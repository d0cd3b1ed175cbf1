package io.gangway.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DepartureTest {
  @ParameterizedTest
  @CsvSource({"2,4", "1024,2048", "1025,0", "10000,0"})
  void onlyASmallJobPublishesNames(int size, long names) {
    assertThat(
            IntStream.range(0, size)
                .mapToObj(rank -> new Departure(rank, size))
                .flatMap(departure -> departure.names().stream())
                .distinct()
                .count())
        .isEqualTo(names);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 200, 1024})
  void waitingRanksAskAtABoundedRate(int size) {
    double questionsPerSecond = size * 1e9 / new Departure(0, size).longestPauseNanos();
    assertThat(questionsPerSecond).isLessThanOrEqualTo(4000);
  }

  @ParameterizedTest
  @CsvSource({
    ",false,true",
    ",true,false",
    "'tcp,self',true,true",
    "^tcp,true,false",
    "rc,true,false"
  })
  void aLargeJobIsWarnedOnlyOnTcp(String transports, boolean hasRdmaCard, boolean warned) {
    assertThat(Departure.mayUseTcp(transports, hasRdmaCard)).isEqualTo(warned);
  }
}
