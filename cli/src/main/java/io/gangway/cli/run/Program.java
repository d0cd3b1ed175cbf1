package io.gangway.cli.run;

import java.util.ArrayList;
import java.util.List;

/**
 * A main class, and where it is.
 *
 * @param classPath Gangway's jars come first, since a class-data archive must match its beginning
 * @param options what a jar's manifest asks of the JVM
 */
record Program(String mainClass, List<String> classPath, List<String> options) {
  /** Tells whether it has MPJ Express's package mpi, and so is started as by that launcher. */
  boolean isMpj() {
    return classPath.stream().limit(2).anyMatch(jar -> jar.endsWith("/lib/mpj.jar"));
  }

  /** Returns the end of a java command. */
  List<String> words() {
    List<String> words = new ArrayList<>(options);
    words.addAll(List.of("-cp", String.join(":", classPath)));
    words.addAll(isMpj() ? List.of("io.gangway.mpj.Launch", mainClass) : List.of(mainClass));
    return words;
  }
}
