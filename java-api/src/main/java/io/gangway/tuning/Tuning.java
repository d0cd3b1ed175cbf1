package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.EventCalls;
import io.gangway.bridge.PerformanceCalls;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.job.StartupSettings;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.tuning.Setting;
import io.gangway.internal.tuning.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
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

  // Guarded by the gate.
  private final Map<Object, Runnable> closers = new LinkedHashMap<>();
  private boolean closed;

  private Tuning() {}

  /**
   * Loads the library if need be, and opens its tool interface ({@code MPI_T_init_thread}). Open
   * MPI reads its environment at that moment, so before init this applies {@code GANGWAY_PROFILE}
   * first, and some of a later builder's settings cannot take; they are reported.
   */
  public static Tuning open() {
    StartupSettings.beforeTools();
    ToolInterface.start();
    return new Tuning();
  }

  /** Returns the control variables ({@code MPI_T_cvar_get_num}). */
  public List<ControlVariable> controlVariables() {
    return all(
        "MPI_T_cvar_get_info",
        ToolCalls::controlCount,
        ToolCalls::controlInfo,
        ControlVariable::new);
  }

  /** Returns the control variable of this name, if there is one ({@code MPI_T_cvar_get_index}). */
  public Optional<ControlVariable> findControlVariable(String name) {
    return named(name).or(() -> named(Setting.spell(name)));
  }

  private Optional<ControlVariable> named(String name) {
    try (Call call = call("MPI_T_cvar_get_index")) {
      Block index = call.out();
      return ToolCalls.controlIndex(call.text(name), index.address()) == 0
          ? Reply.to(this, index.asInt(), ToolCalls::controlInfo).map(ControlVariable::new)
          : Optional.empty();
    }
  }

  /**
   * Returns the control variable of this name ({@code MPI_T_cvar_get_index}).
   *
   * @throws MpiException of class {@code ARGUMENT}, with the nearest names, if there is none
   */
  public ControlVariable controlVariable(String name) {
    return findControlVariable(name)
        .orElseThrow(() -> unknown("control variable", name, controlVariables()));
  }

  /** Returns the library's performance variables, then Gangway's ({@code MPI_T_pvar_get_num}). */
  public List<PerformanceVariable> performanceVariables() {
    List<PerformanceVariable> found =
        all(
            "MPI_T_pvar_get_info",
            PerformanceCalls::count,
            PerformanceCalls::info,
            PerformanceVariable::new);
    return Stream.concat(found.stream(), OwnCounter.ALL.stream().map(own -> own.variable(this)))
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
    try (Call call = call("MPI_T_pvar_session_create")) {
      PerformanceSession session = new PerformanceSession(call, this);
      closers.put(session, session::close);
      return session;
    }
  }

  /** Returns all categories, nested ones too ({@code MPI_T_category_get_num}). */
  public List<Category> categories() {
    return all(
        "MPI_T_category_get_info",
        ToolCalls::categoryCount,
        ToolCalls::categoryInfo,
        Category::new);
  }

  /** Returns a number that changes whenever a category does ({@code MPI_T_category_changed}). */
  public int categoryStamp() {
    try (Call call = call("MPI_T_category_changed")) {
      Block stamp = call.out();
      ToolInterface.check(call, ToolCalls.categoryStamp(stamp.address()), "the categories");
      return stamp.asInt();
    }
  }

  /** Returns the category of this name, or throws with the nearest names. */
  public Category category(String name) {
    return find("category", name, categories());
  }

  /** Returns the event types; none before MPI 4 ({@code MPI_T_event_get_num}). */
  public List<EventType> eventTypes() {
    return all("MPI_T_event_get_info", EventCalls::count, EventCalls::info, EventType::new);
  }

  /** Returns the event type of this name, or throws with the nearest names. */
  public EventType eventType(String name) {
    return find("event type", name, eventTypes());
  }

  /** Returns the sources of events; none before MPI 4 ({@code MPI_T_source_get_num}). */
  public List<EventSource> eventSources() {
    return all(
        "MPI_T_source_get_info", EventCalls::sourceCount, EventCalls::sourceInfo, EventSource::new);
  }

  /** Returns what came of each setting from the profile and the builder. */
  public List<AppliedSetting> settings() {
    try (Call unused = call("Tuning.settings")) {
      return StartupSettings.outcomes();
    }
  }

  private <T> List<T> all(
      String operation, LongToIntFunction count, Reply.Query query, Function<Reply, T> item) {
    try (Call unused = call(operation)) {
      return Reply.all(this, IntStream.range(0, Reply.count(count)), query).map(item).toList();
    }
  }

  private <T> T find(String kind, String name, List<T> all) {
    return all.stream()
        .filter(item -> item.toString().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> unknown(kind, name, all));
  }

  private MpiException unknown(String kind, String name, List<?> all) {
    List<String> names = all.stream().map(Object::toString).toList();
    return Errors.refuse(
        "Tuning",
        ErrorClass.ARGUMENT,
        Vendor.load()
            + " has no "
            + kind
            + " '"
            + name
            + "'."
            + Suggestions.didYouMean(name, names));
  }

  Call call(String operation) {
    return callUnless(() -> closed, "this Tuning", operation);
  }

  static Call callUnless(BooleanSupplier closed, String subject, String operation) {
    Call call = ToolInterface.call(operation);
    if (closed.getAsBoolean()) {
      call.close();
      throw Errors.refuse(operation, ErrorClass.ARGUMENT, subject + " has been closed");
    }
    return call;
  }

  EventQueue keep(EventQueue queue) {
    closers.put(queue, queue::close);
    return queue;
  }

  void forget(Object resource) {
    closers.remove(resource);
  }

  /**
   * Closes the sessions and event queues that came from this object. It may be repeated. It never
   * calls {@code MPI_T_finalize}, which harms a running job in some libraries.
   */
  @Override
  public void close() {
    try (Call unused = ToolInterface.call("Tuning.close")) {
      List.copyOf(closers.values()).forEach(Runnable::run);
      closed = true;
    }
  }
}
