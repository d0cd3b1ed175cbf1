package mpi;

import io.gangway.mpj.Layout;
import java.util.function.IntFunction;

/** What {@link Datatype#Struct} makes. */
public class Struct extends Datatype {
  /** The displacements count elements. */
  public Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
    super(layOut(blocklengths, displacements, 1, block -> types[block]));
  }

  static Layout layOut(int[] lengths, int[] displacements, long unit, IntFunction<Datatype> types) {
    return MPIException.from(
        () -> {
          Layout.Builder blocks = new Layout.Builder();
          for (int block = 0; block < lengths.length; block++) {
            blocks.add(displacements[block] * unit, lengths[block], types.apply(block).layout);
          }
          return blocks.build();
        });
  }
}
