package io.gangway.mpj;

import io.gangway.Mpi;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a main class as MPJ Express's launcher does, with three arguments before the program's. */
public final class Launch {
  private static final int LEADING = 3;
  private static final Set<String> DEVICES =
      Set.of("smpdev", "multicore", "niodev", "hybdev", "mxdev", "native");

  private Launch() {}

  /** Takes the main class and its arguments. */
  public static void main(String[] args) throws Throwable {
    Method main =
        Class.forName(args[0], false, ClassLoader.getSystemClassLoader())
            .getMethod("main", String[].class);
    main.setAccessible(true);
    MethodHandle program = MethodHandles.lookup().unreflect(main);
    WholeLines.install();
    Mpi mpi = Lifetime.startProgram();
    Stream<String> leading =
        Stream.of(String.valueOf(mpi.world().rank()), String.valueOf(mpi.world().size()), "smpdev");
    program.invokeExact(Stream.concat(leading, Stream.of(args).skip(1)).toArray(String[]::new));
    Lifetime.endProgram(mpi);
  }

  /** The program's own arguments, whether the launcher's come before them or not. */
  public static String[] ownArguments(String[] args) {
    boolean launched =
        args.length >= LEADING && args[0].matches("\\d+") && DEVICES.contains(args[2]);
    return Arrays.copyOfRange(args, launched ? LEADING : 0, args.length);
  }
}
