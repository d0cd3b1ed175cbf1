package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may pass the range of an {@code int}: {@code MPI_Count}. */
@SuppressWarnings({"rawtypes", "ComparableType"}) // Compiled programs know the raw supertype.
public final class Count implements Comparable {
  private long count;

  /** Makes a count. */
  public Count(long count) {
    this.count = count;
  }

  /** Returns the number. */
  public long getCount() {
    return count;
  }

  /** Changes the number. */
  public void setCount(long count) {
    this.count = count;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Count that && count == that.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }

  /** Orders counts by their numbers, and before anything else. */
  @Override
  public int compareTo(Object other) {
    return other instanceof Count that ? Long.compare(count, that.count) : -1;
  }
}
