package io.gangway.cli.check;

import java.util.List;

/**
 * An exercise that all ranks run together, on any number of ranks. It frees all that it makes, so
 * the soak can repeat it.
 */
public record Check(String name, Body body) {
  /** Every check, with the plainest first: a later one may hang if an earlier one has failed. */
  public static final List<Check> ALL =
      List.of(
          new Check("messages", MessageChecks::sizes),
          new Check("send-modes", MessageChecks::modes),
          new Check("probes", MessageChecks::probes),
          new Check("requests", MessageChecks::requests),
          new Check("errors", MessageChecks::errors),
          new Check("futures", MessageChecks::futures),
          new Check("progress", MessageChecks::progress),
          new Check("collectives", CollectiveChecks::movements),
          new Check("reductions", CollectiveChecks::reductions),
          new Check("java-reductions", CollectiveChecks::lambdas),
          new Check("async-collectives", CollectiveChecks::asynchronous),
          new Check("persistent-collectives", CollectiveChecks::persistent),
          new Check("partitioned", MessageChecks::partitioned),
          new Check("datatypes", TypeChecks::derived),
          new Check("records", TypeChecks::records),
          new Check("packing", TypeChecks::packing),
          new Check("objects", ObjectChecks::objects),
          new Check("tasks", ObjectChecks::tasks),
          new Check("communicators", CommunicatorChecks::constructors),
          new Check("topologies", CommunicatorChecks::topologies),
          new Check("sessions", CommunicatorChecks::sessions),
          new Check("allocated-windows", WindowChecks::allocated),
          new Check("created-windows", WindowChecks::created),
          new Check("accumulations", WindowChecks::accumulations),
          new Check("dynamic-windows", WindowChecks::dynamic),
          new Check("shared-windows", WindowChecks::shared),
          new Check("files", FileChecks::access),
          new Check("tuning", TuningChecks::variables));

  /** One rank's part in a check. */
  @FunctionalInterface
  public interface Body {
    void run(Trial trial) throws Exception;
  }

  /** Thrown by all ranks alike, where a check does not apply. The message says why. */
  public static final class Skipped extends Exception {
    Skipped(String reason) {
      super(reason, null, false, false);
    }
  }
}
