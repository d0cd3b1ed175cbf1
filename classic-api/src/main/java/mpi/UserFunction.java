package mpi;

import io.gangway.internal.memory.ArrayBytes;
import java.nio.ByteBuffer;

/**
 * A reduction written in Java, for {@link Op#Op(UserFunction, boolean)}. Override one of the two
 * methods. It runs inside MPI, perhaps on the progress thread, and may not communicate. It may
 * pack, unpack, reduce locally and read the clock.
 */
public abstract class UserFunction {

  /** For subclasses. */
  public UserFunction() {}

  /**
   * Combines {@code count} items of {@code inVec} into {@code inOutVec}, both arrays of the
   * datatype's primitive: {@code MPI_User_function}.
   */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " must override call(Object, ...) for this datatype");
  }

  /**
   * Combines {@code count} items of {@code in} into {@code inOut}, both in native order. Unless
   * overridden, it copies them to arrays for the other method.
   */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    callWithArrays(in, inOut, count, datatype);
  }

  final void callWithArrays(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Element element = datatype.element;
    Object result = element.read(inOut);
    call(element.read(in), result, count, datatype);
    ArrayBytes.put(inOut, result);
  }
}
