package io.gangway.tuning;

import io.gangway.MpiException;
import io.gangway.bridge.EventCalls;
import io.gangway.bridge.PerformanceCalls;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.job.StartupSettings;
import io.gangway.internal.tools.Control;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.Reply;
import io.gangway.internal.tools.ToolInterface;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;

/**
 * The library's tool interface, MPI_T. It works before init, and any thread may use it.
 *
 * <pre>{@code
 * try (Tuning tuning = Tuning.open()) {
 *   long limit = tuning.controlVariable("btl_tcp_eager_limit").read().asLong();
 *   PerformanceHandle sent =
 *       tuning.newSession().bind(tuning.performanceVariable("gangway_bytes_sent")).start();
 *   solve();
 *   long[] bytesByPeer = sent.read().asLongs();
 * }
 * }</pre>
 *
 * <p>The lists show what exists now: at init, Open MPI withdraws the variables of the components
 * that the job does not use.
 */
public final class Tuning implements AutoCloseable {
  private final Lifetime lifetime;

  private Tuning(Lifetime lifetime) {
    this.lifetime = lifetime;
  }

  /**
   * Loads the library if need be, and opens its tool interface ({@code MPI_T_init_thread}). Open
   * MPI reads its environment at that moment, so before init this applies {@code GANGWAY_PROFILE}
   * first, and some of a later builder's settings cannot take; they are reported.
   */
  public static Tuning open() {
    StartupSettings.beforeTools();
    return new Tuning(ToolInterface.open());
  }

  /** Returns the control variables ({@code MPI_T_cvar_get_num}). */
  public List<ControlVariable> controlVariables() {
    return all("cvar", ToolCalls::controlCount, ToolCalls::controlInfo, ControlVariable::of);
  }

  /** Returns the control variable of this name, if there is one ({@code MPI_T_cvar_get_index}). */
  public Optional<ControlVariable> findControlVariable(String name) {
    return Control.find(lifetime, name).map(ControlVariable::new);
  }

  /**
   * Returns the control variable of this name ({@code MPI_T_cvar_get_index}).
   *
   * @throws MpiException of class {@code ARGUMENT}, with the nearest names, if there is none
   */
  public ControlVariable controlVariable(String name) {
    return new ControlVariable(Control.named(lifetime, name));
  }

  /** Returns the library's performance variables, then Gangway's ({@code MPI_T_pvar_get_num}). */
  public List<PerformanceVariable> performanceVariables() {
    List<PerformanceVariable> found =
        all("pvar", PerformanceCalls::count, PerformanceCalls::info, PerformanceVariable::new);
    return Stream.concat(found.stream(), OwnCounter.ALL.stream().map(own -> own.variable(lifetime)))
        .toList();
  }

  /**
   * Returns the performance variable of this name. Where several classes share a name, which MPI
   * allows, choose from {@link #performanceVariables} instead.
   *
   * @throws MpiException of class {@code ARGUMENT}, with the nearest names, if there is none
   */
  public PerformanceVariable performanceVariable(String name) {
    return find("performance variable", name, performanceVariables());
  }

  /** Opens a session for performance variables ({@code MPI_T_pvar_session_create}). */
  public PerformanceSession newSession() {
    return new PerformanceSession(lifetime);
  }

  /** Returns all categories, nested ones too ({@code MPI_T_category_get_num}). */
  public List<Category> categories() {
    return all("category", ToolCalls::categoryCount, ToolCalls::categoryInfo, Category::new);
  }

  /** Returns a number that changes whenever a category does ({@code MPI_T_category_changed}). */
  public int categoryStamp() {
    try (Call call = lifetime.call("MPI_T_category_changed")) {
      return (int) ToolInterface.ask(call, "the categories", ToolCalls::categoryStamp);
    }
  }

  /** Returns the category of this name, or throws with the nearest names. */
  public Category category(String name) {
    return find("category", name, categories());
  }

  /** Returns the event types; none before MPI 4 ({@code MPI_T_event_get_num}). */
  public List<EventType> eventTypes() {
    return all("event", EventCalls::count, EventCalls::info, EventType::new);
  }

  /** Returns the event type of this name, or throws with the nearest names. */
  public EventType eventType(String name) {
    return find("event type", name, eventTypes());
  }

  /** Returns the sources of events; none before MPI 4 ({@code MPI_T_source_get_num}). */
  public List<EventSource> eventSources() {
    return all("source", EventCalls::sourceCount, EventCalls::sourceInfo, EventSource::new);
  }

  /** Returns what came of each setting from the profile and the builder. */
  public List<AppliedSetting> settings() {
    try (Call unused = lifetime.call("Tuning.settings")) {
      return StartupSettings.outcomes();
    }
  }

  private <T> List<T> all(
      String kind, LongToIntFunction count, Reply.Query query, Function<Reply, T> item) {
    try (Call unused = lifetime.call("MPI_T_" + kind + "_get_info")) {
      return Reply.all(lifetime, count, query).map(item).toList();
    }
  }

  private static <T> T find(String kind, String name, List<T> all) {
    return all.stream()
        .filter(item -> item.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> Reply.unknown(kind, name, all.stream().map(Object::toString).toList()));
  }

  /**
   * Closes the sessions and event queues that came from this object. It may be repeated. It never
   * calls {@code MPI_T_finalize}, which harms a running job in some libraries.
   */
  @Override
  public void close() {
    lifetime.close("Tuning.close");
  }
}
