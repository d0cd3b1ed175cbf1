package mpi;

import io.gangway.mpj.Arrival;
import io.gangway.mpj.Pending;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation that has started. It is null once a wait or test has reported its end. */
public class Request {
  private volatile @Nullable Pending pending;
  private int itemSize;
  private int asked;

  Request() {}

  /** Makes this stand for an operation that has just started. */
  final Request begin(Pending operation, Datatype type, int toReceive) {
    asked = toReceive;
    itemSize = type.layout.size;
    pending = operation;
    return this;
  }

  /** Waits for the end. */
  public Status Wait() throws MPIException {
    Pending operation = pending;
    Arrival arrival = operation == null ? Arrival.NONE : MPIException.from(operation::await);
    pending = null;
    return new Status().describe(arrival, itemSize, asked);
  }

  /** Like {@link #Wait} if the operation has ended, and else returns null. */
  public @Nullable Status Test() throws MPIException {
    return hasEnded(this) ? Wait() : null;
  }

  private static boolean hasEnded(@Nullable Request request) {
    Pending operation = request == null ? null : request.pending;
    return operation == null || MPIException.from(operation::test);
  }

  /** Whether it stands for no operation. */
  public boolean Is_null() throws MPIException {
    return pending == null;
  }

  /** Asks to withdraw a receive. The status of a later wait tells whether that has worked. */
  public void Cancel() throws MPIException {
    Pending operation = pending;
    if (operation != null) {
      MPIException.around(operation::cancel);
    }
  }

  /** Lets the operation end by itself, as in mpiJava, unless only a wait can fill its array. */
  public void Free() throws MPIException {
    Pending operation = pending;
    if (operation != null) {
      MPIException.around(operation::free);
    }
    pending = null;
  }

  /** Does nothing. Programs for mpiJava call it to free an object. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize", "checkstyle:NoFinalizer"})
  public void finalize() throws MPIException {}

  /** Waits for all. An element that is null gets no status. */
  public static @Nullable Status[] Waitall(@Nullable Request[] requests) throws MPIException {
    @Nullable Status[] statuses = new Status[requests.length];
    for (int i = 0; i < requests.length; i++) {
      Request request = requests[i];
      statuses[i] = request == null ? null : request.waitAt(i);
    }
    return statuses;
  }

  private Status waitAt(int index) {
    Status status = Wait();
    status.index = index;
    return status;
  }

  /** Like {@link #Waitall} if all have ended, and else returns null. */
  public static @Nullable Status @Nullable [] Testall(@Nullable Request[] requests)
      throws MPIException {
    return Arrays.stream(requests).allMatch(Request::hasEnded) ? Waitall(requests) : null;
  }

  /** Waits for one. Its status has its index, which is {@link MPI#UNDEFINED} if all are null. */
  public static Status Waitany(@Nullable Request[] requests) throws MPIException {
    Status[] first = await(requests, 1);
    return first.length == 0 ? MPI.REQUEST_NULL.waitAt(MPI.UNDEFINED) : first[0];
  }

  /** The status of one that has ended, with its index, or null. */
  public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
    Status[] first = ended(requests, 1);
    return first.length == 0 ? null : first[0];
  }

  /** Waits for at least one, unless all are null. */
  public static Status[] Waitsome(@Nullable Request[] requests) throws MPIException {
    return await(requests, requests.length);
  }

  /** The statuses of those that have ended, with their indices. */
  public static Status[] Testsome(@Nullable Request[] requests) throws MPIException {
    return ended(requests, requests.length);
  }

  private static Status[] await(@Nullable Request[] requests, int most) {
    Status[] found = ended(requests, most);
    List<Pending> open = new ArrayList<>();
    for (Request request : requests) {
      Pending operation = request == null || found.length > 0 ? null : request.pending;
      if (operation != null) {
        open.add(operation);
      }
    }
    if (open.isEmpty()) {
      return found;
    }
    MPIException.around(() -> Pending.awaitAny(open));
    return ended(requests, most);
  }

  private static Status[] ended(@Nullable Request[] requests, int most) {
    List<Status> statuses = new ArrayList<>();
    for (int i = 0; i < requests.length && statuses.size() < most; i++) {
      Request request = requests[i];
      if (request != null && !request.Is_null() && hasEnded(request)) {
        statuses.add(request.waitAt(i));
      }
    }
    return statuses.toArray(Status[]::new);
  }
}
