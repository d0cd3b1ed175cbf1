package mpi;

import io.gangway.Communicator;

/** A communicator whose messages go from one group to another. */
public class Intercomm extends Comm {
  Intercomm(Communicator comm) {
    super(comm);
  }

  /** How many ranks the other group has. */
  public int Remote_size() throws MPIException {
    return group.Size();
  }

  /** The other group. */
  public Group Remote_group() throws MPIException {
    return group;
  }

  /** One communicator of both groups, of which the one that passes {@code high} comes last. */
  public Intracomm Merge(boolean high) throws MPIException {
    return MPIException.from(() -> new Intracomm(channel().comm.merge(high)));
  }

  @Override
  public Object clone() throws MPIException {
    return new Intercomm(duplicate());
  }
}
