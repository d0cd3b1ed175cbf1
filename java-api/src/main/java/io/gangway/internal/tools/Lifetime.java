package io.gangway.internal.tools;

import io.gangway.ErrorClass;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Gate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Something of MPI_T's may be used until it or its parent closes. Guarded by the gate. */
public final class Lifetime {
  private final String subject;
  private final Runnable free;
  private final Set<Lifetime> siblings;
  private final Set<Lifetime> children = new LinkedHashSet<>();

  Lifetime(String subject) {
    this(subject, () -> {}, new LinkedHashSet<>());
  }

  private Lifetime(String subject, Runnable free, Set<Lifetime> siblings) {
    this.subject = subject;
    this.free = free;
    this.siblings = siblings;
    siblings.add(this);
  }

  /** Begins the lifetime of something that ends with this one at the latest. */
  public Lifetime child(String name, Runnable freeing) {
    return new Lifetime(name, freeing, children);
  }

  /** Begins a call, before, during or after MPI's life, unless this has been closed. */
  public Call call(String operation) {
    Call call = enter(operation);
    if (!siblings.contains(this)) {
      call.close();
      throw call.refuse(ErrorClass.ARGUMENT, subject + " has been closed");
    }
    return call;
  }

  /** Closes the children and then this. It may be repeated. */
  public void close(String operation) {
    try (Call call = enter(operation)) {
      List.copyOf(children).forEach(child -> child.close(operation));
      // Freeing would call into components that MPI_Finalize has unloaded.
      if (siblings.remove(this) && !ToolInterface.isFinished(call)) {
        free.run();
      }
    }
  }

  /** While MPI runs, its thread rules apply. */
  private static Call enter(String operation) {
    try (Call unused = Call.openAnytime(operation)) {
      return Gate.isOpen() ? Call.open(operation) : Call.openAnytime(operation);
    }
  }
}
