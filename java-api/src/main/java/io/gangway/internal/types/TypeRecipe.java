package io.gangway.internal.types;

import io.gangway.TypeContents.Combiner;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The constructor that made a type, and its arguments. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes these.
public record TypeRecipe(
    Combiner combiner, long[] integers, long[] addresses, List<TypeHandle> types) {
  static final long[] NONE = {};
  static final TypeRecipe NAMED = new TypeRecipe(Combiner.NAMED, NONE, NONE, List.of());

  /** The MPI function behind a constructor. */
  static String function(Combiner combiner) {
    String name = combiner.name().toLowerCase(Locale.ROOT);
    return switch (combiner) {
      case DUP, CONTIGUOUS, VECTOR, INDEXED -> "MPI_Type_" + name;
      default -> "MPI_Type_create_" + name;
    };
  }

  public static long[] widen(int[] values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  String describe(@Nullable TypeHandle element) {
    return combiner.name().toLowerCase(Locale.ROOT) + (element == null ? "" : "(" + element + ")");
  }
}
