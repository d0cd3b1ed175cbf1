package io.gangway.tuning;

import io.gangway.bridge.EventCalls;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntSupplier;

/** A group of variables, event types and other categories ({@code MPI_T_category_get_info}). */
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
    return members(() -> size(0), ToolCalls::categoryControls, ControlVariable::at);
  }

  /** Returns its own performance variables ({@code MPI_T_category_get_pvars}). */
  public List<PerformanceVariable> performanceVariables() {
    return members(() -> size(1), ToolCalls::categoryPerformances, PerformanceVariable::at);
  }

  /** Returns the categories directly within it ({@code MPI_T_category_get_categories}). */
  public List<Category> categories() {
    return members(() -> size(2), ToolCalls::categoryCategories, Category::at);
  }

  /** Returns its own event types; none before MPI 4 ({@code MPI_T_category_get_events}). */
  public List<EventType> eventTypes() {
    return members(
        () -> number(Reply.to(count -> EventCalls.countInCategory(index, count)), 0),
        EventCalls::inCategory,
        EventType::at);
  }

  /** A category can grow or go at init, so its size is asked for again. */
  private int size(int position) {
    return number(at(tuning, index).map(now -> now.reply), position);
  }

  private static int number(Optional<Reply> answer, int position) {
    return answer.map(given -> (int) given.number(position)).orElse(0);
  }

  private interface Listing {
    int list(int index, int count, long indices);
  }

  private <T> List<T> members(
      IntSupplier size, Listing listing, BiFunction<Tuning, Integer, Optional<T>> member) {
    try (Call call = tuning.call("MPI_T_category_get_info")) {
      int count = size.getAsInt();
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
