package io.gangway.tuning;

import io.gangway.bridge.EventCalls;
import io.gangway.bridge.PerformanceCalls;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.tools.Reply;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** A group of variables, event types and other categories ({@code MPI_T_category_get_info}). */
public final class Category {
  private final Reply reply;

  Category(Reply reply) {
    this.reply = reply;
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
    return members(
        () -> size(0), ToolCalls::categoryControls, ToolCalls::controlInfo, ControlVariable::of);
  }

  /** Returns its own performance variables ({@code MPI_T_category_get_pvars}). */
  public List<PerformanceVariable> performanceVariables() {
    IntSupplier size = () -> size(1);
    return members(
        size, ToolCalls::categoryPerformances, PerformanceCalls::info, PerformanceVariable::new);
  }

  /** Returns the categories directly within it ({@code MPI_T_category_get_categories}). */
  public List<Category> categories() {
    return members(
        () -> size(2), ToolCalls::categoryCategories, ToolCalls::categoryInfo, Category::new);
  }

  /** Returns its own event types; none before MPI 4 ({@code MPI_T_category_get_events}). */
  public List<EventType> eventTypes() {
    IntSupplier size = () -> Reply.count(count -> EventCalls.countInCategory(reply.index(), count));
    return members(size, EventCalls::inCategory, EventCalls::info, EventType::new);
  }

  /** A category can grow or go at init, so its size is asked for again. */
  private int size(int position) {
    return Reply.to(reply.tuning(), reply.index(), ToolCalls::categoryInfo)
        .map(now -> (int) now.numbers()[position])
        .orElse(0);
  }

  private interface Listing {
    int list(int index, int count, long indices);
  }

  private <T> List<T> members(
      IntSupplier size, Listing listing, Reply.Query query, Function<Reply, T> member) {
    try (Call call = reply.tuning().call("MPI_T_category_get_info")) {
      int count = size.getAsInt();
      Block indices = call.reserve((count + 1) * Integer.BYTES);
      if (count == 0 || listing.list(reply.index(), count, indices.address()) != 0) {
        return List.of();
      }
      return Reply.all(reply.tuning(), Arrays.stream(indices.asInts(count)).distinct(), query)
          .map(member)
          .toList();
    }
  }

  @Override
  public String toString() {
    return name();
  }
}
