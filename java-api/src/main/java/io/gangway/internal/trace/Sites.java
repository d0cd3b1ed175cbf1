package io.gangway.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.bridge.StackCalls;
import io.gangway.internal.report.CallSite;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Names the places in the user's code that the shim finds on a stack. */
final class Sites implements StackCalls.Namer {
  // Tags of a constant pool's entries (The Java Virtual Machine Specification, 4.4).
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;

  private final Definitions definitions;

  Sites(Definitions definitions) {
    this.definitions = definitions;
  }

  @Override
  public int frame(String classSignature, String method, @Nullable String file, int line) {
    // A hidden class, such as a lambda's, has a dot in its signature and no source.
    return classSignature.indexOf('.') >= 0
        ? StackCalls.NOT_OURS
        : name(classSignature.substring(1, classSignature.length() - 1), method, file, line);
  }

  @Override
  public int callee(byte[] constantPool, int index) {
    ByteBuffer pool = ByteBuffer.wrap(constantPool);
    int[] bodies = bodies(pool);
    int type = pool.getChar(bodies[pool.getChar(bodies[index])]);
    int method = pool.getChar(bodies[pool.getChar(bodies[index] + 2)]);
    String typeName = text(pool, bodies[type]);
    return typeName.startsWith("[")
        ? StackCalls.NOT_OURS
        : name(typeName, text(pool, bodies[method]), null, -1);
  }

  private int name(String internalName, String method, @Nullable String file, int line) {
    String type = internalName.replace('/', '.');
    return CallSite.isUsers(type)
        ? definitions.site(new StackTraceElement(type, method, file, line).toString())
        : StackCalls.NOT_OURS;
  }

  /** Where each entry of the pool begins after its tag. */
  private static int[] bodies(ByteBuffer pool) {
    int[] bodies = new int[pool.limit() / 3 + 2];
    int at = 0;
    int entry = 1;
    while (at < pool.limit()) {
      int tag = pool.get(at++);
      bodies[entry] = at;
      entry += tag == LONG || tag == DOUBLE ? 2 : 1;
      at +=
          switch (tag) {
            case UTF8 -> 2 + pool.getChar(at);
            case LONG, DOUBLE -> 8;
            case 7, 8, 16, 19, 20 -> 2; // One index.
            case 15 -> 3; // A method handle.
            default -> 4;
          };
    }
    return bodies;
  }

  private static String text(ByteBuffer pool, int at) {
    return UTF_8.decode(pool.slice(at + 2, pool.getChar(at))).toString();
  }
}
