package starter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gangway.Communicator;
import io.gangway.junit.MpiTest;

class PiTest {
  @MpiTest(ranks = 2)
  void everyRankGetsPi(Communicator world) {
    assertEquals(Math.PI, Pi.integrate(world, 1001), 1e-6);
  }
}
