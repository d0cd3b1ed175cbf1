package io.gangway;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Names a value that a library keeps on a communicator, datatype or window ({@code
 * MPI_Comm_create_keyval}, {@code MPI_Type_create_keyval}, {@code MPI_Win_create_keyval}). Keys are
 * equal only to themselves, so two libraries cannot collide, and a key needs no freeing.
 *
 * @param <T> the type of the value
 */
public final class AttributeKey<T> {
  final Function<? super T, ? extends @Nullable T> copy;
  final Consumer<? super T> delete;
  private final String name;

  private AttributeKey(
      String name, Function<? super T, ? extends @Nullable T> copy, Consumer<? super T> delete) {
    this.name = name;
    this.copy = copy;
    this.delete = delete;
  }

  /** A key whose value a duplicate does not get ({@code MPI_COMM_NULL_COPY_FN}). */
  @SuppressWarnings("NullAway") // It overlooks the nullable bound of the function's result.
  public static <T> AttributeKey<T> of(String name) {
    return new AttributeKey<>(name, value -> null, value -> {});
  }

  /** A key whose value a duplicate shares with the original ({@code MPI_COMM_DUP_FN}). */
  public static <T> AttributeKey<T> inherited(String name) {
    return new AttributeKey<>(name, value -> value, value -> {});
  }

  /**
   * A key with callbacks. They run on the calling thread, outside the library, and may call MPI.
   *
   * @param copy gives a duplicate's value, or null for none
   * @param delete is given a value that is removed or replaced, or whose owner is being freed
   */
  public static <T> AttributeKey<T> of(
      String name, Function<? super T, ? extends @Nullable T> copy, Consumer<? super T> delete) {
    return new AttributeKey<>(name, copy, delete);
  }

  @Override
  public String toString() {
    return name;
  }
}
