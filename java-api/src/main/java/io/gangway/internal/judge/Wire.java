package io.gangway.internal.judge;

import io.gangway.internal.report.Amount;
import io.gangway.internal.report.Errors;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What an {@link EventWriter} and an {@link EventReader} agree on. Both know each record's shape,
 * so only numbers travel, seven bits to a byte. The two events of every message are written out by
 * hand, because a short job would spend longer on compiling reflection than on its messages.
 */
final class Wire {
  static final List<Class<?>> EVENTS = List.of(Event.class.getPermittedSubclasses());
  static final int POSTED = EVENTS.indexOf(Event.Posted.class);
  static final int RECEIVED = EVENTS.indexOf(Event.Received.class);
  static final int BUFFER_BYTES = 1 << 16;

  /** The writer forgets the shared values when there are this many. */
  static final int MOST_SHARED = 10_000;

  /** Stands for a shared value that follows in full, and then the number that it gets. */
  static final int NEW = -1;

  /** Reflection wraps the error of a full heap, which must not pass for a closed socket. */
  record Shape(List<RecordComponent> parts, List<Type> types, Constructor<?> maker) {
    Object part(Object whole, int index) {
      try {
        return parts.get(index).getAccessor().invoke(whole);
      } catch (ReflectiveOperationException e) {
        throw Errors.unchecked(Objects.requireNonNullElse(e.getCause(), e));
      }
    }

    Object make(Object[] values) {
      try {
        return maker.newInstance(values);
      } catch (ReflectiveOperationException e) {
        throw Errors.unchecked(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }

  static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          RecordComponent[] parts = type.getRecordComponents();
          List<Type> types = Arrays.stream(parts).map(RecordComponent::getGenericType).toList();
          // No record that travels has a second constructor.
          return new Shape(List.of(parts), types, type.getConstructors()[0]);
        }
      };

  private Wire() {}

  /** Whether an object of this class travels only once, and after that as a number. */
  static boolean isShared(Class<?> type) {
    return type == String.class || type == Event.Place.class || type == Amount.class;
  }
}
