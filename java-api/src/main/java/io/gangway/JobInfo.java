package io.gangway;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.HintCalls;
import io.gangway.bridge.InteropCalls;
import io.gangway.bridge.ProcessCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Gate;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What the launcher and the library say about the running job: MPI's predefined attributes. */
public final class JobInfo {
  /** Guarded by the gate. The library gives the same handle each time, so it is wrapped once. */
  private static @Nullable Communicator parent;

  private JobInfo() {}

  /**
   * The inter-communicator to the job that spawned this one, until it is closed or disconnected
   * ({@code MPI_Comm_get_parent}).
   */
  public static Optional<Communicator> parent() {
    try (Call call = Call.open("MPI_Comm_get_parent")) {
      if (parent == null) {
        long handle = call.ask(ProcessCalls::parent).asLong();
        if (handle != Constants.COMM_NULL) {
          parent = new Communicator(CommHandle.adopt(call, handle, Provenance.SPAWNED, null));
        }
      }
      return Optional.ofNullable(parent).filter(known -> !known.comm.isClosed());
    }
  }

  /** How this process was started, such as {@code maxprocs}, if known ({@code MPI_INFO_ENV}). */
  public static Map<String, String> hints() {
    try (Call call = Call.open("MPI_Info_get")) {
      return Hints.read(call, Constants.value("MPI_INFO_ENV"));
    }
  }

  /**
   * For each kind of hardware, whether this rank is bound to a single piece of it ({@code
   * MPI_Get_hw_resource_info}). Needs {@link Feature#HARDWARE_INFO}.
   */
  public static Map<String, String> hardware() {
    try (Call call = Call.open("MPI_Get_hw_resource_info")) {
      Vendor.load().require(Feature.HARDWARE_INFO, call.operation());
      return Hints.fetch(call, HintCalls::hardware);
    }
  }

  /** Which of the launcher's or the spawn's programs this is, from 0 ({@code MPI_APPNUM}). */
  public static OptionalInt programNumber() {
    return attribute("MPI_APPNUM");
  }

  /** How many processes can usefully run, spawned ones included ({@code MPI_UNIVERSE_SIZE}). */
  public static OptionalInt universeSize() {
    return attribute("MPI_UNIVERSE_SIZE");
  }

  /** Whether all ranks' {@link Mpi#time} clocks agree ({@code MPI_WTIME_IS_GLOBAL}). */
  public static boolean isTimeGlobal() {
    return attribute("MPI_WTIME_IS_GLOBAL").orElse(0) != 0;
  }

  /** The host process's world rank, or {@link Communicator#NO_RANK} ({@code MPI_HOST}). */
  public static int hostRank() {
    return rank("MPI_HOST");
  }

  /**
   * A world rank that can do ordinary input and output, {@link Communicator#ANY_SOURCE} if all can,
   * or {@link Communicator#NO_RANK} ({@code MPI_IO}).
   */
  public static int ioRank() {
    return rank("MPI_IO");
  }

  /** The highest error class in use, native libraries' included ({@code MPI_LASTUSEDCODE}). */
  public static OptionalInt lastErrorCode() {
    return attribute("MPI_LASTUSEDCODE");
  }

  /** Whether this is the thread that started MPI ({@code MPI_Is_thread_main}). */
  public static boolean isMainThread() {
    try (Call call = Call.openAnytime("MPI_Is_thread_main")) {
      // Unlike other calls, this one is open to every thread at every thread level.
      if (!Gate.isOpen()) {
        throw call.refuse(ErrorClass.OTHER, "MPI is not running");
      }
      return call.ask(InteropCalls::isMainThread).asInt() != 0;
    }
  }

  private static int rank(String key) {
    int rank = attribute(key).orElse(Constants.PROC_NULL);
    if (rank >= 0) {
      return rank;
    }
    return rank == Constants.ANY_SOURCE ? Communicator.ANY_SOURCE : Communicator.NO_RANK;
  }

  private static OptionalInt attribute(String key) {
    try (Call call = Call.open("MPI_Comm_get_attr")) {
      Block value = call.out();
      Block found = call.out();
      call.check(
          CommunicatorCalls.intAttribute(
              Constants.COMM_WORLD, Constants.number(key), value.address(), found.address()));
      return found.asInt() == 0 ? OptionalInt.empty() : OptionalInt.of(value.asInt());
    }
  }
}
