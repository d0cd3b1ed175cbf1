package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.PersistentRequest;

/** A send or receive that is prepared once and started many times. */
public final class Prequest extends Request {
  Prequest(Guard guard, PersistentRequest prepared) {
    super(guard, null);
    persistent = prepared;
  }

  /** Starts the operation; its previous start must have been completed: {@code MPI_Start}. */
  public void start() throws MPIException {
    try {
      if (persistent == null) {
        throw Guard.isNull(ErrorClass.REQUEST, "The request");
      }
      pending = persistent.start();
    } catch (MpiException e) {
      throw guard.raise(e);
    }
  }

  /** Starts the operations in order: {@code MPI_Startall}. */
  public static void startAll(Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      request.start();
    }
  }
}
