package io.gangway.cli.tune.probe;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Op;
import java.util.Arrays;
import java.util.Random;

/**
 * A job that shows which algorithm an allreduce used: sums that are made in another order round
 * differently, and the maximum of 0.0 and -0.0 depends on which comes first. It prints {@code
 * name=value} lines. It stands in the package of the probe to reach {@link Exercise}.
 */
public final class Witness {
  /** Sizes below, at both ends of, and above the range from 2 KiB to below 4 KiB. */
  public static final int[] SIZES = {2040, 2048, 4088, 4096};

  private Witness() {}

  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          Communicator world = mpi.world();
          print(world, "library", Mpi.library());
          print(world, "file", Mpi.library().path());
          switch (args[0]) {
            case "errors" -> printErrors(world);
            case "nothing" -> world.barrier();
            default -> printSums(world, args[0].equals("checked"));
          }
        });
  }

  private static void printSums(Communicator world, boolean checked) {
    try (Communicator three = world.split(world.rank() / 3, 0)) {
      // The MPICH family changes its default after five calls.
      for (int i = 0; i < 6; i++) {
        world.allReduce(1, Op.SUM);
        three.allReduce(1, Op.SUM);
      }
      for (int bytes : SIZES) {
        print(world, "allreduce " + bytes, sum(world, bytes));
      }
      print(world, "three ranks", sum(three, SIZES[1]));
      if (checked) {
        int right = Math.min(isRight(world) ? 1 : 0, isRight(three) ? 1 : 0);
        print(world, "right", world.allReduce(right, Op.MIN));
      }
    }
  }

  private static int sum(Communicator comm, int bytes) {
    double[] values =
        new Random(comm.rank()).doubles(bytes / Double.BYTES, -1e3, 1e3).map(Math::cbrt).toArray();
    double[] signs = values.clone();
    comm.allReduce(Data.of(values), Op.SUM);
    double[] zeros = Arrays.stream(signs).map(sign -> Math.copySign(0.0, sign)).toArray();
    comm.allReduce(Data.of(zeros), Op.MAX);
    return (Arrays.toString(values) + Arrays.toString(zeros)).hashCode();
  }

  private static boolean isRight(Communicator comm) {
    Exercise exercise = new Exercise(comm, 1 << 16);
    boolean right = true;
    for (Collective collective : Collective.values()) {
      for (Form form : collective.forms()) {
        right &= exercise.isRight(collective, form, SIZES[2]);
      }
    }
    return right;
  }

  private static void printErrors(Communicator world) {
    Exercise exercise = new Exercise(world, 1 << 16);
    for (Collective collective : Collective.values()) {
      StringBuilder failed = new StringBuilder();
      for (int bytes : SIZES) {
        try {
          exercise.call(collective, Form.PLAIN, bytes).accept(0);
        } catch (MpiException e) {
          failed.append(' ').append(bytes);
        }
      }
      print(world, collective.word(), failed.toString().strip());
    }
  }

  private static void print(Communicator world, String name, Object value) {
    if (world.rank() == 0) {
      System.out.println(name + "=" + value);
    }
  }
}
