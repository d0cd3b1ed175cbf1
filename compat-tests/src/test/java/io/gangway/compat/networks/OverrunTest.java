package io.gangway.compat.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Request;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Open MPI writes nothing past a receive buffer, whichever form the guard takes. */
class OverrunTest {
  private static final int LONGEST = 1 << 20;

  static final class OpenMpi implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.family() == MpiLauncher.Family.OPEN_MPI;
    }
  }

  @AlsoOnUcx
  @MpiTest(libraries = OpenMpi.class)
  void aMessageArrivesWholeOrIsRefused(Communicator world) {
    byte[] noise = new byte[LONGEST];
    new SplittableRandom(1).nextBytes(noise);
    ByteBuffer sent = Buffers.bytes(LONGEST).put(0, noise);
    ByteBuffer memory = Buffers.bytes(LONGEST);
    try (Datatype four = Datatype.BYTE.contiguous(4)) {
      for (int peer : new int[] {world.rank(), 1 - world.rank()}) {
        // The guard changes its form above 65,536 items, and for a derived type.
        for (int room : new int[] {8, 1000, 65_536, 65_540}) {
          for (int size : new int[] {room - 4, room, room + 1, 2 * room, 2 * room + 1, LONGEST}) {
            Data bytes = Data.of(memory).slice(0, room);
            for (Data data : new Data[] {bytes, bytes.as(four)}) {
              memory.put(0, new byte[LONGEST]);
              Request receive = world.receiveAsync(data, peer, 0);
              // Open MPI copies a short message that is expected along a path of its own.
              world.barrier();
              Request send = world.sendAsync(Data.of(sent).slice(0, size), peer, 0);
              if (size <= room) {
                receive.await();
                assertThat(memory.slice(0, size)).isEqualTo(sent.slice(0, size));
              } else {
                assertThatThrownBy(receive::await, "%d bytes into %d", size, room)
                    .isInstanceOfSatisfying(
                        MpiException.class,
                        e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.TRUNCATE));
              }
              send.await();
              int end = Math.min(size, room);
              assertThat(
                      memory.slice(end, LONGEST - end).mismatch(ByteBuffer.allocate(LONGEST - end)))
                  .as("the first byte written past %d, of %d sent", end, size)
                  .isEqualTo(-1);
            }
          }
        }
      }
    }
  }

  @MpiTest(libraries = OpenMpi.class, environment = "OMPI_MCA_pml_monitoring_enable=1")
  void aMonitoringLayerChangesNothing(Communicator world) {
    aMessageArrivesWholeOrIsRefused(world);
  }
}
