package mpi;

import io.gangway.mpj.Pending;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation that is prepared once and started many times. */
public class Prequest extends Request {
  private final Supplier<Pending> starter;
  private final Datatype type;
  private final int toReceive;

  Prequest(Supplier<Pending> starter, Datatype type, int toReceive) {
    this.starter = starter;
    this.type = type;
    this.toReceive = toReceive;
  }

  /** Starts it, with what its buffer holds now. */
  public void Start() throws MPIException {
    begin(MPIException.from(starter), type, toReceive);
  }

  /** Starts each that is not null, in order. */
  public static void Startall(@Nullable Prequest[] requests) throws MPIException {
    for (Prequest request : requests) {
      if (request != null) {
        request.Start();
      }
    }
  }
}
