package io.gangway.internal.verify;

import static io.gangway.internal.verify.Places.here;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.DuplicateRequest;
import io.gangway.internal.communicators.Provenance;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observer;
import io.gangway.internal.core.Payload;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.core.Waiter;
import io.gangway.internal.judge.Event;
import io.gangway.internal.judge.Event.Envelope;
import io.gangway.internal.judge.Event.Need;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Event.Role;
import io.gangway.internal.judge.Event.Wait;
import io.gangway.internal.judge.Link;
import io.gangway.internal.judge.Mistake;
import io.gangway.internal.judge.Plan;
import io.gangway.internal.judge.Touch;
import io.gangway.internal.messages.MessageRequest;
import io.gangway.internal.report.CallSite;
import io.gangway.internal.report.Notices;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Watches one thread's calls, and knows what the thread waits for. What the library has already
 * done is never failed for want of heap here, since that would lose its request or message.
 */
final class Verifier implements Observer {
  /** Ranks start duplicates in the same order, but need not finish them so. */
  private static final Map<RequestState, Context> PLANNED = new ConcurrentHashMap<>();

  final Thread thread = Thread.currentThread();

  private final Ledger ledger;
  private final Link link;
  private final Windows windows;

  /** How many calls are open. Only the outermost is the program's. */
  private int depth;

  // What the thread waits for with no time limit: its own operations, or requests. These are
  // guarded by this object, since another thread reads them.
  private final List<Operation> blocking = new ArrayList<>();
  private List<RequestState> awaited = List.of();
  private String function = "";
  private boolean any;

  // What has been announced for this thread's next request, and its next communicator.
  private @Nullable Operation starting;
  private @Nullable Context arriving;
  private String creationTag = "";

  Verifier(Ledger ledger, Windows windows) {
    this.ledger = ledger;
    this.link = ledger.link;
    this.windows = windows;
  }

  @Override
  public void sending(String name, Handle comm, int peer, int tag, Payload data) {
    depth++;
    if (peer != Ranks.ANY_SOURCE && tag != Ranks.ANY_TAG) {
      block(Role.SEND, here(name), comm, peer, tag, (Span) data);
    }
  }

  @Override
  public void receiving(String name, Handle comm, int source, int tag, Payload room) {
    depth++;
    block(Role.RECEIVE, here(name), comm, source, tag, (Span) room);
  }

  @Override
  public void alsoReceiving(String name, Handle comm, int source, int tag, Payload room) {
    Place place = blocking.isEmpty() ? here(name) : blocking.get(0).place;
    block(Role.RECEIVE, place, comm, source, tag, (Span) room);
  }

  @Override
  public void probing(String name, Handle comm, int source, int tag, boolean match, boolean waits) {
    depth++;
    if (waits) {
      block(Role.PROBE, here(name), comm, source, tag, null);
    }
  }

  /** Notes a half of a blocking call, unless it does nothing or is about to be refused. */
  private void block(Role role, Place place, Handle comm, int peer, int tag, @Nullable Span data) {
    int some = peer == Ranks.ANY_SOURCE ? 0 : peer;
    if (((CommHandle) comm).addresses(some, tag == Ranks.ANY_TAG ? 0 : tag)) {
      if (data != null) {
        ledger.buffers.check(data, role == Role.RECEIVE, place);
      }
      waitFor(ledger.post(role, place, comm, peer, tag, data));
    }
  }

  private synchronized void waitFor(Operation operation) {
    blocking.add(operation);
  }

  private synchronized List<Operation> stopWaiting() {
    List<Operation> ended = List.copyOf(blocking);
    blocking.clear();
    return ended;
  }

  @Override
  public void returned(@Nullable Status status) {
    end(status, null);
  }

  @Override
  public void failed(Throwable failure) {
    end(null, failure);
  }

  private void end(@Nullable Status status, @Nullable Throwable failure) {
    depth--;
    List<Operation> ended = stopWaiting();
    boolean truncated = failure instanceof MpiException e && e.errorClass() == ErrorClass.TRUNCATE;
    for (Operation operation : ended) {
      // An exchange's send has gone out, whatever its receive has met.
      ledger.end(operation, status, truncated && operation.role == Role.SEND ? null : failure);
      confirm(operation);
    }
  }

  private void confirm(Operation receive) {
    Envelope message = receive.toConfirm;
    if (message != null) {
      Patience.awaitBriefly(
          receive.truncated
              ? new CountDownLatch(link.isHeard() ? 1 : 0)
              : link.ask(ticket -> new Event.Asked(ticket, message)));
      link.stopIfConvicted();
    }
  }

  @Override
  public synchronized void awaiting(
      String name, List<RequestState> requests, boolean forAny, long timeoutNanos) {
    if (depth++ == 0 && timeoutNanos == Waiter.FOREVER) {
      awaited = requests;
      function = name;
      any = forAny;
    }
  }

  @Override
  public synchronized void awaited(boolean allDone) {
    if (--depth == 0) {
      awaited = List.of();
    }
  }

  /** Returns null unless the thread is in a wait of which the judge can tell what would end it. */
  synchronized @Nullable Wait currentWait() {
    List<Need> needs = new ArrayList<>();
    for (Operation operation : blocking) {
      Need need = operation.need();
      if (need == null) {
        return null;
      }
      needs.add(need);
    }
    if (!blocking.isEmpty()) {
      return new Wait(blocking.get(0).place, false, needs);
    }
    for (RequestState request : awaited) {
      if (request.isDone() ? any && !request.collected : !ledger.addNeeds(request, needs) && any) {
        return null;
      }
    }
    return needs.isEmpty()
        ? null
        : new Wait(new Place(function, CallSite.line(thread)), any, needs);
  }

  @Override
  public void started(RequestState request) {
    try {
      Operation announced = starting;
      starting = null;
      if (request instanceof MessageRequest message) {
        if (!ledger.knows(request)) {
          Role role = request.kind == RequestState.Kind.SEND ? Role.SEND : Role.RECEIVE;
          Place place = here(request.operation);
          Span data = message.data();
          Buffers.Loan loan = ledger.buffers.check(data, role == Role.RECEIVE, place);
          Operation operation =
              ledger.post(role, place, request.communicator, request.peer, request.tag, data);
          operation.loans.add(loan);
          ledger.open(request, operation);
        }
      } else if (announced != null && announced.place.function().equals(request.operation)) {
        ledger.open(request, announced);
      }
      Context twin =
          request instanceof DuplicateRequest ? ledger.contexts.twinOf(request.communicator) : null;
      if (twin != null) {
        PLANNED.put(request, twin);
      }
    } catch (VirtualMachineError e) {
      link.miss();
    }
  }

  @Override
  public void expecting(RequestState probe) {
    try {
      Place place = here(probe.operation);
      ledger.open(
          probe, ledger.post(Role.PROBE, place, probe.communicator, probe.peer, probe.tag, null));
    } catch (VirtualMachineError e) {
      link.miss();
    }
  }

  @Override
  public int matched(Object message, Handle comm, int source, int tag, long bytes) {
    try {
      ledger.claim(message, ledger.post(Role.RECEIVE, here("MPI_Mprobe"), comm, source, tag, null));
    } catch (VirtualMachineError e) {
      link.miss();
    }
    return 0;
  }

  @Override
  public void receivingMatched(Object message, RequestState request, Payload room) {
    try {
      Operation claim = ledger.takeClaim(message);
      if (claim != null) {
        claim.room = (Span) room;
        claim.loans.add(ledger.buffers.check((Span) room, true, here(request.operation)));
        ledger.open(request, claim);
      }
    } catch (VirtualMachineError e) {
      link.miss();
    }
  }

  @Override
  public void completing(RequestState request, boolean first) {
    arriving = request instanceof DuplicateRequest ? PLANNED.remove(request) : null;
  }

  @Override
  public void finished(RequestState request) {
    arriving = null;
    try {
      ledger.finished(request);
    } catch (VirtualMachineError e) {
      link.miss();
    }
  }

  @Override
  public void seen(RequestState request) {
    Operation operation = ledger.forget(request, true);
    if (operation != null) {
      confirm(operation);
    }
  }

  @Override
  public void joining(
      String name, Handle group, Plan plan, boolean blocks, List<Payload> in, List<Payload> out) {
    Context context = ledger.contexts.of(group);
    Place place = here(name);
    Operation operation = new Operation(Role.COLLECTIVE, place, context);
    in.forEach(data -> operation.loans.add(ledger.buffers.check((Span) data, false, place)));
    out.forEach(data -> operation.loans.add(ledger.buffers.check((Span) data, true, place)));
    starting = blocks ? null : operation;
    if (context == null) {
      return;
    }
    long round = context.rounds().incrementAndGet();
    operation.id = round;
    operation.envelope = new Envelope(context.id(), Event.ANY, Event.ANY);
    int size = context.members().size();
    CountDownLatch answer =
        link.ask(
            ticket ->
                new Event.Joined(ticket, context.id(), round, size, context.index(), plan, place));
    if (blocks) {
      await(operation, answer);
    }
  }

  private void await(Operation operation, CountDownLatch answer) {
    waitFor(operation);
    try {
      Patience.poll(operation.place.function(), answer, () -> answer.getCount() == 0);
    } finally {
      stopWaiting();
    }
    link.stopIfConvicted();
  }

  @Override
  public void creatingWith(Object tag) {
    creationTag = tag.toString();
  }

  @Override
  public void created(Handle made, @Nullable Handle parent) {
    CommHandle comm = (CommHandle) made;
    if (arriving != null) {
      ledger.contexts.put(comm, arriving);
    } else if (comm.provenance != Provenance.BORROWED) {
      ledger.contexts.define(comm, parent, creationTag);
    }
    arriving = null;
    creationTag = "";
  }

  @Override
  public void exposed(Handle window, Handle comm, long bytes, int unit) {
    Context context = ledger.contexts.twinOf(comm);
    if (context != null) {
      ledger.contexts.put(window, context);
      link.tell(new Event.Exposed(context.id(), bytes, unit));
    }
  }

  @Override
  public void accessing(
      String name, Handle window, int rank, Touch touch, Payload source, Payload result) {
    windows.access(window, rank, touch, (Span) source, (Span) result, here(name));
  }

  @Override
  public void refusedAccess(MpiException refusal) {
    boolean epoch = refusal.errorClass() == ErrorClass.RMA_SYNC;
    if (epoch || refusal.errorClass() == ErrorClass.RMA_RANGE) {
      String deed = "calls " + refusal.operation() + ", but " + refusal.reason();
      Mistake.Side side = new Mistake.Side(Notices.rank(), deed, CallSite.line());
      link.accuse(epoch ? Mistake.Kind.EPOCH : Mistake.Kind.OUTSIDE, side);
    }
  }

  @Override
  public void settled(Handle window, int rank, boolean remotely) {
    windows.settle(window, rank == Caller.NONE ? Event.ANY : rank, remotely);
  }

  @Override
  public void grouped(Handle window, boolean posts, int[] ranks) {
    windows.group(window, posts, ranks);
  }

  @Override
  public void obscuring(String name) {
    if (link.isHeard()) {
      Place place = here(name);
      // The answer comes with the judge's resignation, after which no send waits for its receive.
      Patience.awaitBriefly(link.ask(ticket -> new Event.Obscured(place)));
    }
  }

  @Override
  public void finishing() {
    Place place = here("MPI_Finalize");
    Patience.poll(place.function(), new CountDownLatch(1), () -> !ledger.isCancelling());
    Operation finish = new Operation(Role.FINISH, place, null);
    List<Place> unawaited = ledger.unawaited();
    await(finish, link.ask(ticket -> new Event.Finished(ticket, unawaited)));
    link.close();
  }

  @Override
  public void aborting() {
    link.flush();
    Patience.awaitVerdict();
    link.stopIfConvicted();
  }
}
