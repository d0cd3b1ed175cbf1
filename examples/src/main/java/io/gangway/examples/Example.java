package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Mpi;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** The command line of an example, whose arguments are all optional whole numbers. */
final class Example {
  /** One argument, with the values that it may have. */
  record Parameter(String name, int least, int most, int byDefault) {
    int parse(String text) {
      long value = text.strip().matches("\\d{1,18}") ? Long.parseLong(text.strip()) : -1;
      if (value < least || value > most) {
        throw new IllegalArgumentException(
            "%s must be a whole number from %s to %s, not '%s'".formatted(name, least, most, text));
      }
      return (int) value;
    }
  }

  /** What an example does on every rank, given a value for each parameter. */
  interface Body {
    void run(Communicator world, int[] values) throws Exception;
  }

  private final String name;
  private final Body body;
  private final Parameter[] parameters;

  Example(String name, Body body, Parameter... parameters) {
    this.name = name;
    this.body = body;
    this.parameters = parameters;
  }

  /** Runs the example as a whole job, and exits. */
  void launch(String... args) {
    launch(ranks -> this, args);
  }

  /** Does the same for an example whose parameters depend on the number of ranks. */
  static void launch(IntFunction<Example> forRanks, String... args) {
    AtomicInteger status = new AtomicInteger();
    Mpi.run(mpi -> status.set(forRanks.apply(mpi.world().size()).run(mpi.world(), args)));
    System.exit(status.get());
  }

  /** Returns the exit status. All ranks see the same arguments, so they refuse them together. */
  int run(Communicator world, String... args) throws Exception {
    int[] values = new int[parameters.length];
    try {
      if (args.length > values.length) {
        throw new IllegalArgumentException("there are too many arguments: " + args.length);
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = i < args.length ? parameters[i].parse(args[i]) : parameters[i].byDefault();
      }
    } catch (IllegalArgumentException e) {
      if (world.rank() == 0) {
        System.err.println(name + ": " + e.getMessage());
        System.err.println("Usage: " + name + usage(0));
      }
      return 2;
    }
    body.run(world, values);
    return 0;
  }

  private String usage(int from) {
    return from == parameters.length ? "" : " [" + parameters[from].name() + usage(from + 1) + "]";
  }
}
