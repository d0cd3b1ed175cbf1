package mpi;

import io.gangway.mpj.Reducer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A reduction: one of those in {@link MPI}, or one made from a {@link User_function}. */
public class Op {
  public int opCode = -1;

  private final io.gangway.@Nullable Op builtIn;
  private final @Nullable User_function function;

  Op(io.gangway.Op builtIn) {
    this.builtIn = builtIn;
    function = null;
  }

  /** The ranks' items are combined in rank order, whether the function commutes or not. */
  public Op(User_function function, boolean commute) throws MPIException {
    builtIn = null;
    this.function = function;
  }

  /** The same, with a number that only {@link #opCode} shows. */
  public Op(User_function function, boolean commute, int code) throws MPIException {
    this(function, commute);
    opCode = code;
  }

  Reducer on(Datatype type) {
    return new Reducer(
        builtIn,
        (earlier, later, count) ->
            Objects.requireNonNull(function).Call(earlier, 0, later, 0, count, type));
  }

  /** Does nothing, since this holds nothing of the library's. */
  public void free() throws MPIException {}

  /** Does nothing. Programs for mpiJava call it to free an object. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize", "checkstyle:NoFinalizer"})
  public void finalize() throws MPIException {}
}
