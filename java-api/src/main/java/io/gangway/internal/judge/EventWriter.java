package io.gangway.internal.judge;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** Puts events on the {@link Wire}. They gather here until they are flushed, or there are many. */
final class EventWriter {
  private static final int LONGEST_TEXT = 2000;
  private static final int LONGEST_NUMBER = 10;

  private final OutputStream out;
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
  private byte[] buffer = new byte[2 * Wire.BUFFER_BYTES];
  private int length;

  EventWriter(OutputStream out) {
    this.out = out;
  }

  /** Writes all of the event, or none of it if this throws for lack of heap or stack. */
  void write(Event event) {
    int start = length;
    try {
      putEvent(event);
    } catch (VirtualMachineError e) {
      length = start;
      numbers.clear();
      throw e;
    }
    if (length >= Wire.BUFFER_BYTES) {
      flush();
    }
  }

  private void putEvent(Event event) {
    if (event instanceof Event.Posted posted) {
      put(Wire.POSTED);
      put(posted.id());
      put(posted.role().ordinal());
      put(posted.envelope().context());
      put(posted.envelope().peer());
      put(posted.envelope().tag());
      putShared(posted.amount());
      putShared(posted.place());
    } else if (event instanceof Event.Received received) {
      put(Wire.RECEIVED);
      put(received.id());
      put(received.source());
      put(received.tag());
      putShared(received.amount());
    } else {
      put(Wire.EVENTS.indexOf(event.getClass()));
      putInFull(event);
    }
  }

  void flush() {
    try {
      out.write(buffer, 0, length);
    } catch (IOException expected) {
      // Whoever reads the socket meets the same failure, and deals with it.
    }
    length = 0;
  }

  /** The sign goes into the lowest bit, which keeps a wildcard short. */
  private void put(long number) {
    if (length > buffer.length - LONGEST_NUMBER) {
      buffer = Arrays.copyOf(buffer, 2 * buffer.length);
    }
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest >>> 7) != 0; rest >>>= 7) {
      buffer[length++] = (byte) (rest | 0x80);
    }
    buffer[length++] = (byte) rest;
  }

  private void putShared(Object value) {
    Integer known = numbers.get(value);
    put(known == null ? Wire.NEW : known);
    if (known == null) {
      putInFull(value);
      if (numbers.size() == Wire.MOST_SHARED) {
        numbers.clear();
      }
      put(numbers.size());
      numbers.put(value, numbers.size());
    }
  }

  private void putPart(Object value) {
    if (Wire.isShared(value.getClass())) {
      putShared(value);
    } else {
      putInFull(value);
    }
  }

  private void putInFull(Object value) {
    if (value instanceof Number number) {
      put(number.longValue());
    } else if (value instanceof Boolean truth) {
      put(truth ? 1 : 0);
    } else if (value instanceof Enum<?> choice) {
      put(choice.ordinal());
    } else if (value instanceof String text) {
      int chars = Math.min(LONGEST_TEXT, text.length());
      put(chars);
      for (int i = 0; i < chars; i++) {
        put(text.charAt(i));
      }
    } else if (value instanceof long[] array) {
      put(array.length);
      for (long number : array) {
        put(number);
      }
    } else if (value instanceof List<?> list) {
      put(list.size());
      for (Object item : list) {
        putPart(item);
      }
    } else {
      Wire.Shape shape = Wire.SHAPES.get(value.getClass());
      for (int i = 0; i < shape.parts().size(); i++) {
        putPart(shape.part(value, i));
      }
    }
  }
}
