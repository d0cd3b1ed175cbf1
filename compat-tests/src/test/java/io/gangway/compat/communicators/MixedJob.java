package io.gangway.compat.communicators;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Feature;
import io.gangway.JobInfo;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Op;
import io.gangway.RecordType;
import io.gangway.Request;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The Java ranks of a job with {@code peer.c} or {@code peer.py}. */
public final class MixedJob {
  private static final int LENGTH = 100_000;

  public record Particle(byte kind, double mass, int id) {
    static Particle of(int rank) {
      return new Particle((byte) -rank, rank + 0.25, 1000 * rank);
    }
  }

  private MixedJob() {}

  public static void main(String[] arguments) {
    Mpi.run(mpi -> exchange(mpi.world()));
  }

  private static void exchange(Communicator world) {
    int rank = world.rank();
    int size = world.size();
    int previous = (rank + size - 1) % size;
    int next = (rank + 1) % size;

    double[] received = new double[LENGTH];
    Request sent = world.sendAsync(Data.of(valuesOf(rank)), next, 1);
    world.receive(Data.of(received), previous, 1);
    sent.await();
    assertThat(received).isEqualTo(valuesOf(previous));

    RecordType<Particle> type = RecordType.of(Particle.class);
    Data all = type.allocate(size);
    world.allGather(type.copyOf(Particle.of(rank)), all);
    assertThat(type.toArray(all))
        .containsExactlyElementsOf(IntStream.range(0, size).mapToObj(Particle::of).toList());

    try (Communicator ring =
        world.createCartesian(new int[] {size}, new boolean[] {true}, false).orElseThrow()) {
      int[] own = {rank};
      int[] neighbors = new int[2];
      ring.neighborAllGather(Data.of(own), Data.of(neighbors));
      assertThat(neighbors).containsExactly(previous, next);
      ring.allReduceAsync(Data.of(own), Op.SUM).await();
      assertThat(own).containsExactly(size * (size - 1) / 2);
    }
    NativeHandles.setProfilingLevel(2);
    if (Mpi.library().supports(Feature.HARDWARE_INFO)) {
      System.out.println("hardware: " + new TreeMap<>(JobInfo.hardware()));
    }
    System.out.println("Java agrees as rank " + rank);
  }

  private static double[] valuesOf(int rank) {
    return IntStream.range(0, LENGTH).mapToDouble(i -> rank + i / 2.0).toArray();
  }
}
