package starter;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;

/** Computes pi as the area under 4 / (1 + x * x). The ranks share the strips. */
public final class Pi {
  private Pi() {}

  static double integrate(Communicator world, int strips) {
    double area = 0;
    for (int strip = world.rank(); strip < strips; strip += world.size()) {
      double x = (strip + 0.5) / strips;
      area += 4 / (1 + x * x) / strips;
    }
    return world.allReduce(area, Op.SUM);
  }

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          double pi = integrate(world, 1_000_000);
          if (world.rank() == 0) {
            System.out.println(world.size() + " ranks say that pi is " + (float) pi);
          }
        });
  }
}
