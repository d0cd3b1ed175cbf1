package mpi;

import io.gangway.mpj.Layout;

/** What {@link Datatype#Contiguous} makes. */
public class Contiguous extends Datatype {
  Contiguous(int count, Datatype oldtype) {
    super(MPIException.from(() -> new Layout.Builder().add(0, count, oldtype.layout).build()));
  }
}
