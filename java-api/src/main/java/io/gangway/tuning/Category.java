package io.gangway.tuning;

import io.gangway.bridge.ToolCalls;
import io.gangway.internal.Call;
import io.gangway.internal.memory.Block;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** A group of variables and of other categories ({@code MPI_T_category_get_info}). */
public final class Category {
  private final Tuning tuning;
  private final int index;
  private final Reply reply;

  private Category(Tuning tuning, int index, Reply reply) {
    this.tuning = tuning;
    this.index = index;
    this.reply = reply;
  }

  static Optional<Category> at(Tuning tuning, int index) {
    return Reply.to(reply -> ToolCalls.categoryInfo(index, reply))
        .map(reply -> new Category(tuning, index, reply));
  }

  /** Returns the library's name for it. */
  public String name() {
    return reply.name();
  }

  /** Returns the library's description, which may be empty. */
  public String description() {
    return reply.description();
  }

  /** Returns its own control variables ({@code MPI_T_category_get_cvars}). */
  public List<ControlVariable> controlVariables() {
    return members(0, ToolCalls::categoryControls, ControlVariable::at);
  }

  /** Returns its own performance variables ({@code MPI_T_category_get_pvars}). */
  public List<PerformanceVariable> performanceVariables() {
    return members(1, ToolCalls::categoryPerformances, PerformanceVariable::at);
  }

  /** Returns the categories directly within it ({@code MPI_T_category_get_categories}). */
  public List<Category> categories() {
    return members(2, ToolCalls::categoryCategories, Category::at);
  }

  private interface Listing {
    int list(int index, int count, long indices);
  }

  private <T> List<T> members(
      int countAt, Listing listing, BiFunction<Tuning, Integer, Optional<T>> member) {
    try (Call call = tuning.call("MPI_T_category_get_info")) {
      // A category can grow or go at init, so its size is asked for again.
      int count = at(tuning, index).map(now -> (int) now.reply.number(countAt)).orElse(0);
      Block indices = call.reserve((count + 1) * Integer.BYTES);
      if (count == 0 || listing.list(index, count, indices.address()) != 0) {
        return List.of();
      }
      return Arrays.stream(indices.asInts(count))
          .distinct()
          .mapToObj(i -> member.apply(tuning, i))
          .flatMap(Optional::stream)
          .toList();
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
