package mpi;

/** What {@link Datatype#Indexed} and {@link Datatype#Hindexed} make. */
public class Indexed extends Datatype {
  /** The displacements count items of the old type, or else elements. */
  public Indexed(int[] blocklengths, int[] displacements, Datatype oldtype, boolean inItems)
      throws MPIException {
    super(
        Struct.layOut(
            blocklengths, displacements, inItems ? oldtype.Extent() : 1, block -> oldtype));
  }
}
