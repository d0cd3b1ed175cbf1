package io.gangway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The sender refuses an object at just the depth at which the JDK's reader would. */
class NestingTest {
  private static final JavaSerialization STANDARD = JavaSerialization.standard();

  private record Pair(long number, Object first, Object second)
      implements Serializable, InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return first;
    }
  }

  private static class Parent implements Serializable {
    private static final long serialVersionUID = 1;
    byte mark = ObjectOutputStream.TC_ENDBLOCKDATA;
    Object inner;
  }

  /** Writes its fields amid other data, or not at all. */
  private static final class Odd extends Parent {
    private static final long serialVersionUID = 1;
    boolean withFields;
    Object other;

    Odd(boolean withFields, Object inner, Object other) {
      this.withFields = withFields;
      this.inner = inner;
      this.other = other;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeBoolean(withFields);
      if (withFields) {
        out.defaultWriteObject();
      } else {
        out.writeUnshared(other);
      }
      out.write(new byte[300]);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      if (in.readBoolean()) {
        in.defaultReadObject();
      } else {
        other = in.readUnshared();
      }
    }
  }

  public static final class External implements Externalizable {
    private static final long serialVersionUID = 1;
    Object inner;

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeInt(1);
      out.writeObject(inner);
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
      in.readInt();
      inner = in.readObject();
    }
  }

  private static final List<Object> LEAVES =
      Arrays.asList(
          null,
          "text",
          "x".repeat(70_000),
          1,
          'c',
          new BigDecimal("1.5"),
          LocalDate.EPOCH,
          TimeUnit.DAYS,
          String.class,
          int.class,
          new boolean[3],
          new char[3],
          new float[3],
          new double[2][3]);

  private static Object graph(SplittableRandom random, int levels) {
    if (levels == 0) {
      return LEAVES.get(random.nextInt(LEAVES.size()));
    }
    Object deep = graph(random, levels - 1);
    Object other = random.nextBoolean() ? deep : graph(random, random.nextInt(levels) / 2);
    return switch (random.nextInt(10)) {
      case 0 -> new Object[] {other, deep};
      case 1 -> new ArrayList<>(Arrays.asList(deep, other));
      case 2 -> new LinkedList<>(Arrays.asList(other, deep));
      case 3 -> new TreeMap<>(Collections.singletonMap("key", deep));
      case 4 -> new ConcurrentHashMap<>(Map.of(1, Objects.requireNonNullElse(deep, 0)));
      case 5 -> new Pair(levels, deep, other);
      case 6 -> new Odd(random.nextBoolean(), deep, new Object[] {other});
      case 7 -> (Supplier<Object> & Serializable) () -> deep;
      case 8 ->
          Proxy.newProxyInstance(
              NestingTest.class.getClassLoader(),
              new Class<?>[] {Supplier.class},
              new Pair(0, deep, other));
      default -> {
        External external = new External();
        external.inner = deep;
        yield external;
      }
    };
  }

  @Test
  void theSenderAndTheReceiverAgreeOnRandomGraphs() throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 300; i++) {
      Object value = new Object[] {new Object[] {graph(random, random.nextInt(8))}};
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(plain)) {
        out.writeObject(value);
      }
      int depth = depthSeenByReader(plain.toByteArray());

      ByteArrayOutputStream checked = new ByteArrayOutputStream();
      STANDARD.withMaxDepth(depth).encode(value, checked);
      assertThat(checked.toByteArray()).as("graph %d", i).isEqualTo(plain.toByteArray());
      assertThatThrownBy(
              () -> STANDARD.withMaxDepth(depth - 1).encode(value, OutputStream.nullOutputStream()),
              "graph %d",
              i)
          .hasMessageContainingAll("deeper than " + (depth - 1), "withMaxDepth");
    }
  }

  @Test
  void theReceiverKeepsItsOwnLimit() throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    STANDARD.encode(new int[1][1][1], out);
    assertThatThrownBy(
            () -> STANDARD.withMaxDepth(2).decode(new ByteArrayInputStream(out.toByteArray())))
        .hasMessageContaining("deeper than 2");
  }

  private static int depthSeenByReader(byte[] bytes) throws Exception {
    long[] deepest = {0};
    ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes));
    in.setObjectInputFilter(
        next -> {
          deepest[0] = Math.max(deepest[0], next.depth());
          return ObjectInputFilter.Status.ALLOWED;
        });
    in.readObject();
    return (int) deepest[0];
  }
}
