package io.gangway.foreign;

import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.WindowMemory;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.windows.MemoryLease;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;

/** Reaches what the API's objects wrap, which they show to no user. */
final class Insides {
  private static final Constructor<Data> DATA;
  private static final VarHandle SPAN;
  private static final VarHandle TYPE;
  private static final VarHandle LEASE;

  static {
    try {
      DATA = Data.class.getDeclaredConstructor(Span.class);
      DATA.setAccessible(true);
      SPAN = field(Data.class, "span", Span.class);
      TYPE = field(Datatype.class, "type", TypeHandle.class);
      LEASE = field(WindowMemory.class, "lease", MemoryLease.class);
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  private Insides() {}

  static Data data(Span span) {
    try {
      return DATA.newInstance(span);
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  static Span span(Data data) {
    return (Span) SPAN.get(data);
  }

  static TypeHandle handle(Datatype type) {
    return (TypeHandle) TYPE.get(type);
  }

  static MemoryLease lease(WindowMemory memory) {
    return (MemoryLease) LEASE.get(memory);
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type)
      throws ReflectiveOperationException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
        .findVarHandle(owner, name, type);
  }

  private static LinkageError mismatch(ReflectiveOperationException cause) {
    return new LinkageError("gangway-foreign-api needs gangway-java-api of its own version", cause);
  }
}
