package mpi;

import io.gangway.Communicator;
import io.gangway.JobInfo;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator between two groups; ranks in its calls are those of the other group. */
public final class Intercomm extends Comm {
  Intercomm(Guard guard, @Nullable Supplier<Communicator> source) {
    super(guard, source);
  }

  /** Does what {@link #dup} does. */
  @Override
  public Intercomm clone() {
    return Copies.unchecked(this::dup);
  }

  @Override
  public Intercomm dup() throws MPIException {
    return (Intercomm) super.dup();
  }

  @Override
  public Intercomm iDup() throws MPIException {
    return (Intercomm) super.iDup();
  }

  @Override
  public Intercomm dupWithInfo(Info info) throws MPIException {
    return (Intercomm) super.dupWithInfo(info);
  }

  @Override
  Intercomm sameKind(Guard handler, @Nullable Supplier<Communicator> source) {
    return new Intercomm(handler, source);
  }

  /** Returns the size of the other group: {@code MPI_Comm_remote_size}. */
  public int getRemoteSize() throws MPIException {
    return query(Communicator::remoteSize);
  }

  /** Returns the other group: {@code MPI_Comm_remote_group}. */
  public Group getRemoteGroup() throws MPIException {
    return Group.of(query(Communicator::remoteGroup));
  }

  /**
   * Makes one communicator of both groups, with the {@code high} one last: {@code
   * MPI_Intercomm_merge}.
   */
  public Intracomm merge(boolean high) throws MPIException {
    return derive(Intracomm::new, c -> Optional.of(c.merge(high)));
  }

  /**
   * Returns the link to the ranks that spawned this job, or a null communicator: {@code
   * MPI_Comm_get_parent}.
   */
  public static Intercomm getParent() throws MPIException {
    return Guard.WORLD.get(
        () ->
            JobInfo.parent()
                .map(parent -> (Intercomm) of(parent))
                .orElseGet(() -> new Intercomm(Guard.WORLD.copy(), null)));
  }
}
