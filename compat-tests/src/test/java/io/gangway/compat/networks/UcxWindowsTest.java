package io.gangway.compat.networks;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.Window;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.IntBuffer;
import java.util.function.Predicate;

/** A dynamic window of Open MPI 4 holds several regions, or says that it cannot. */
class UcxWindowsTest {
  static final class OpenMpi4 implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.name().startsWith("openmpi-4");
    }
  }

  @AlsoOnUcx
  @MpiTest(libraries = OpenMpi4.class)
  void onlyUcxRefusesASecondRegion(Communicator world) {
    IntBuffer cells = Buffers.ints(8);
    Window window = Window.dynamic(world);
    window.attach(Data.of(cells).slice(0, 2));
    Data second = Data.of(cells).slice(4, 2);
    if (window.name().startsWith("ucx")) {
      assertRefused(ErrorClass.RMA_ATTACH, "several regions", () -> window.attach(second));
    } else {
      window.attach(second);
    }
    int peer = 1 - world.rank();
    long address = window.exchangeRegions()[peer][0];
    window.fence();
    window.put(Data.of(new int[] {7, 8}), peer, address);
    window.fence();
    window.free();

    assertThat(cells.get(1)).isEqualTo(8);
  }
}
