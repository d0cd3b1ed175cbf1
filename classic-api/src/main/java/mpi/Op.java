package mpi;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A way to combine items in a reduction: {@code MPI_Op}. */
public final class Op implements Freeable {
  private final io.gangway.@Nullable Op predefined;
  private final @Nullable UserFunction function;
  private final boolean commutes;
  private boolean freed;

  /** Makes an operation of an associative function: {@code MPI_Op_create}. */
  public Op(UserFunction function, boolean commute) {
    this.predefined = null;
    this.function = Objects.requireNonNull(function, "function");
    this.commutes = commute;
  }

  Op(io.gangway.Op predefined) {
    this.predefined = predefined;
    this.function = null;
    this.commutes = true;
  }

  /** Tells whether the order of the operands is free: {@code MPI_Op_commutative}. */
  public boolean isCommutative() {
    return commutes;
  }

  /** Frees an operation of the program's own: {@code MPI_Op_free}. */
  @Override
  public void free() throws MPIException {
    Guard.WORLD.run(
        () -> {
          if (predefined != null) {
            throw new MpiException("MPI_Op_free", ErrorClass.OP, predefined + " is predefined");
          }
          freed = true;
        });
  }

  /** Tells whether this is {@code MPI_OP_NULL}. */
  public boolean isNull() {
    return freed;
  }

  io.gangway.Op liveFor(Datatype type) {
    if (predefined != null) {
      return predefined;
    }
    if (freed) {
      throw Guard.isNull(ErrorClass.OP, "The operation");
    }
    io.gangway.Op op =
        io.gangway.Op.of((in, inOut, count, unused) -> combine(in, inOut, count, type));
    return commutes ? op.commutative() : op;
  }

  private void combine(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
    UserFunction user = Objects.requireNonNull(function);
    try {
      if (type.element == Element.BOOLEAN) {
        user.callWithArrays(in, inOut, count, type);
      } else {
        user.call(in, inOut, count, type);
      }
    } catch (MPIException e) {
      throw new Guard.UserFailure(e);
    }
  }
}
