package io.gangway.examples;

import io.gangway.Communicator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Particles drift through a square whose edges wrap around. Each rank owns one strip of it, and
 * after every step the particles move to the rank that owns their new place. Nobody packs a
 * particle, or works out a count or an offset.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.Particles [PARTICLES [STEPS]]}</pre>
 */
public final class Particles {
  static final Example EXAMPLE =
      new Example(
          "Particles",
          (world, values) -> report(world, values[0], values[1]),
          new Example.Parameter("PARTICLES", 0, 10_000_000, 100_000),
          new Example.Parameter("STEPS", 0, 1_000_000, 100));

  private static final double TIME_STEP = 0.05;

  enum Species {
    HELIUM(4),
    NEON(20);

    final double mass;

    Species(double mass) {
      this.mass = mass;
    }
  }

  record Vector(double x, double y) {}

  record Particle(int id, Species species, Vector position, Vector velocity) {
    Particle moved() {
      double x = position.x() + TIME_STEP * velocity.x();
      double y = position.y() + TIME_STEP * velocity.y();
      return new Particle(id, species, new Vector(x - Math.floor(x), y - Math.floor(y)), velocity);
    }

    double energy() {
      return species.mass * (velocity.x() * velocity.x() + velocity.y() * velocity.y()) / 2;
    }
  }

  /** What some ranks hold between them. */
  record Census(long particles, int mostOnOneRank, double energy) {
    static Census of(List<Particle> own) {
      return new Census(own.size(), own.size(), own.stream().mapToDouble(Particle::energy).sum());
    }

    Census plus(Census other) {
      return new Census(
          particles + other.particles,
          Math.max(mostOnOneRank, other.mostOnOneRank),
          energy + other.energy);
    }
  }

  private Particles() {}

  /** Takes the numbers of particles and of steps, which are optional. */
  public static void main(String[] args) {
    EXAMPLE.launch(args);
  }

  private static void report(Communicator world, int particles, int steps) {
    List<Particle> own = simulate(world, world.rank() == 0 ? random(particles) : List.of(), steps);
    Census all = world.allReduceRecords(Census.class, Census.of(own), Census::plus);
    if (world.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "%d particles after %d steps, at most %d on one rank, energy %.3f%n",
          all.particles(),
          steps,
          all.mostOnOneRank(),
          all.energy());
    }
  }

  /** The particles in this rank's strip after the steps. They may start on any rank. Collective. */
  static List<Particle> simulate(Communicator world, List<Particle> start, int steps) {
    List<Particle> own = exchange(world, start);
    for (int step = 0; step < steps; step++) {
      own.replaceAll(Particle::moved);
      own = exchange(world, own);
    }
    return own;
  }

  private static List<Particle> exchange(Communicator world, List<Particle> particles) {
    return world.allToAllRecords(Particle.class, particles, each -> owner(each, world.size()));
  }

  private static int owner(Particle particle, int ranks) {
    // Rounding can put a particle on the far edge.
    return Math.min((int) (particle.position().x() * ranks), ranks - 1);
  }

  static List<Particle> random(int particles) {
    SplittableRandom random = new SplittableRandom(1);
    return IntStream.range(0, particles)
        .mapToObj(
            id ->
                new Particle(
                    id,
                    random.nextBoolean() ? Species.HELIUM : Species.NEON,
                    new Vector(random.nextDouble(), random.nextDouble()),
                    new Vector(random.nextDouble(-1, 1), random.nextDouble(-1, 1))))
        .toList();
  }
}
