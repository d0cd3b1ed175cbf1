package io.gangway.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.examples.Particles.Particle;
import io.gangway.junit.MpiTest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

class ParticlesTest {
  private static final int STEPS = 10;

  @MpiTest(ranks = 4)
  void eachRankEndsWithTheParticlesThatOneProcessPutsInItsStrip(Communicator world) {
    List<Particle> start = Particles.random(500);
    List<Particle> expected = new ArrayList<>(start);
    for (int step = 0; step < STEPS; step++) {
      expected.replaceAll(Particle::moved);
    }
    expected.removeIf(each -> Math.floor(each.position().x() * world.size()) != world.rank());

    List<Particle> own = Particles.simulate(world, world.rank() == 0 ? start : List.of(), STEPS);

    own.sort(Comparator.comparingInt(Particle::id));
    assertThat(own).isNotEmpty().isEqualTo(expected);
  }

  @MpiTest(ranks = 4)
  void printsTheCensusOfAllRanks(Communicator world) throws Exception {
    double energy = Particles.random(50).stream().mapToDouble(Particle::energy).sum();
    String few = Printed.by(Particles.EXAMPLE, world, "50", "3").text();
    String none = Printed.by(Particles.EXAMPLE, world, "0", "1").text();
    if (world.rank() == 0) {
      assertThat(few)
          .contains("50 particles after 3 steps", String.format(Locale.ROOT, "%.3f", energy));
      assertThat(none).contains("0 particles after 1 steps, at most 0 on one rank");
    }
  }
}
