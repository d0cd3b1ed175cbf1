package io.gangway.compat.verify;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.compat.support.Page;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Programs of three ranks, each in a wrong and a right form. */
public final class Catalogue {
  static final int RANKS = 3;

  record Entry(Method method, Mistaken about) {
    /** The places that a report must name, as stack traces end. */
    List<String> lines() {
      String file = method.getDeclaringClass().getSimpleName() + ".java";
      List<String> source =
          Page.of("compat-tests/src/test/java/io/gangway/compat/verify/" + file)
              .text()
              .lines()
              .toList();
      List<String> marked = new ArrayList<>();
      boolean inside = false;
      for (int i = 0; i < source.size(); i++) {
        String line = source.get(i);
        inside =
            line.contains(" void " + method.getName() + "(") || (inside && !line.equals("  }"));
        if (inside && line.endsWith("// *")) {
          marked.add("(" + file + ":" + (i + 1) + ")");
        }
      }
      return marked;
    }

    void run(Communicator world, boolean wrong) throws ReflectiveOperationException {
      method.invoke(null, world, wrong);
    }

    @Override
    public String toString() {
      return method.getName();
    }
  }

  private Catalogue() {}

  static List<Entry> entries() {
    return Stream.of(Messages.class, Collectives.class, Memory.class, OneSided.class)
        .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(Mistaken.class))
        .map(method -> new Entry(method, method.getAnnotation(Mistaken.class)))
        .sorted(
            Comparator.comparing((Entry entry) -> entry.about.family())
                .thenComparing(entry -> entry.about.result())
                .thenComparing(entry -> entry.about.value()))
        .toList();
  }

  /** Makes the named mistake. With no name, runs all that must end well. */
  public static void main(String[] args) {
    Mpi.run(
        mpi -> {
          for (Entry entry : entries()) {
            if (args.length == 0) {
              runAllowed(entry, mpi.world());
            } else if (entry.toString().equals(args[0])) {
              entry.run(mpi.world(), true);
            }
          }
        });
  }

  private static void runAllowed(Entry entry, Communicator world) throws Exception {
    entry.run(world, false);
    world.barrier();
    if (entry.about.result() == Mistaken.Result.IMPOSSIBLE) {
      assertThatThrownBy(() -> entry.run(world, true), "%s", entry)
          .hasCauseInstanceOf(MpiException.class);
    } else if (entry.about.result() == Mistaken.Result.MISSED) {
      entry.run(world, true);
    }
    world.barrier();
    if (world.rank() == 0) {
      System.out.println("ran " + entry + ".");
    }
  }
}
