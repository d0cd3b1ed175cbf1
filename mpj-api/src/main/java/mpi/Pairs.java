package mpi;

import java.lang.reflect.Array;

/** Compares pairs of a value and its location. */
final class Pairs {
  private Pairs() {}

  /** The sign is 1 to keep the larger value, and -1 for the smaller. */
  static void keepBest(
      int sign, Object in, int from, Object out, int to, int count, Datatype type) {
    if (type.Size() != 2 || type.Extent() != 2 || in instanceof Object[]) {
      throw new MPIException("MAXLOC and MINLOC need a type of pairs, such as MPI.DOUBLE2");
    }
    for (int i = 0; i < 2 * count; i += 2) {
      int order = sign * compare(in, from + i, out, to + i);
      if (order > 0 || (order == 0 && compare(in, from + i + 1, out, to + i + 1) < 0)) {
        System.arraycopy(in, from + i, out, to + i, 2);
      }
    }
  }

  private static int compare(Object first, int at, Object second, int other) {
    if (first instanceof long[] longs) {
      return Long.compare(longs[at], Array.getLong(second, other));
    }
    double one = Array.getDouble(first, at);
    double two = Array.getDouble(second, other);
    return one == two ? 0 : one > two ? 1 : -1;
  }
}
