package mpi;

import io.gangway.mpj.Layout;

/** What {@link Datatype#Vector} and {@link Datatype#Hvector} make. */
public class Vector extends Datatype {
  /** The stride counts items of the old type, or else elements. */
  public Vector(int count, int blocklength, int stride, Datatype oldtype, boolean inItems)
      throws MPIException {
    super(MPIException.from(() -> layOut(count, blocklength, stride, oldtype.layout, inItems)));
  }

  private static Layout layOut(
      int count, int blocklength, long stride, Layout old, boolean inItems) {
    if (count < 0) {
      throw new MPIException("a vector cannot have " + count + " blocks");
    }
    Layout.Builder blocks = new Layout.Builder().add(0, 0, old);
    for (int block = 0; block < count; block++) {
      blocks.add(block * stride * (inItems ? old.extent() : 1), blocklength, old);
    }
    return blocks.build();
  }
}
