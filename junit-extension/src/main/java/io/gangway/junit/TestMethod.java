package io.gangway.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;

import io.gangway.Communicator;
import io.gangway.Mpi;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

/**
 * A test as a rank runs it. Plain reflection spares each rank the start of a JUnit engine.
 *
 * @param classes the test's class, after the classes that it is {@code @Nested} in
 */
record TestMethod(List<Class<?>> classes, Method method) {
  static final List<Class<?>> PARAMETER_TYPES =
      List.of(Mpi.class, Communicator.class, Path.class, MpiLauncher.class);

  /** Refuses a method with a parameter that no rank could supply. */
  static void checkParameters(Executable executable) {
    for (Class<?> type : executable.getParameterTypes()) {
      if (!PARAMETER_TYPES.contains(type)) {
        throw new ExtensionConfigurationException(
            "%s runs on the ranks, which supply Mpi, Communicator, Path and MpiLauncher, but no %s"
                .formatted(executable.getName(), type.getSimpleName()));
      }
    }
  }

  static TestMethod fromWords(List<String> words) throws ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : words.subList(2, words.size())) {
      classes.add(Class.forName(name));
    }
    Class<?> own = classes.get(classes.size() - 1);
    return new TestMethod(
        classes, ReflectionSupport.findMethod(own, words.get(0), words.get(1)).orElseThrow());
  }

  List<String> toWords() {
    String parameters =
        Arrays.stream(method.getParameterTypes())
            .map(Class::getName)
            .collect(Collectors.joining(","));
    return Stream.concat(
            Stream.of(method.getName(), parameters), classes.stream().map(Class::getName))
        .toList();
  }

  /** Runs the test between its set-up and tear-down methods, in JUnit's order. */
  void run(Mpi mpi, Path shared, MpiLauncher launcher) throws Throwable {
    // Never freed: a library reuses a freed communicator's identity, stray messages included.
    List<Object> arguments = List.of(mpi, mpi.world().duplicate(), shared, launcher);
    List<Object> instances = instantiate(arguments);
    Throwable thrown = null;
    try {
      for (Object instance : instances) {
        for (Method before : find(instance, BeforeEach.class, HierarchyTraversalMode.TOP_DOWN)) {
          invoke(before, instance, arguments);
        }
      }
      invoke(method, instances.get(instances.size() - 1), arguments);
    } catch (Throwable e) {
      thrown = e;
    }
    for (int i = instances.size() - 1; i >= 0; i--) {
      Object instance = instances.get(i);
      for (Method after : find(instance, AfterEach.class, HierarchyTraversalMode.BOTTOM_UP)) {
        try {
          invoke(after, instance, arguments);
        } catch (Throwable e) {
          thrown = combine(thrown, e);
        }
      }
    }
    if (thrown != null) {
      throw thrown;
    }
  }

  private List<Object> instantiate(List<Object> arguments) throws Throwable {
    List<Object> instances = new ArrayList<>();
    for (Class<?> type : classes) {
      Constructor<?> constructor = type.getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      // The constructor of a nested class takes the instance around it.
      List<Object> available = Stream.concat(instances.stream(), arguments.stream()).toList();
      try {
        instances.add(constructor.newInstance(select(constructor, available)));
      } catch (InvocationTargetException e) {
        throw e.getTargetException();
      }
    }
    return instances;
  }

  /** The first failure wins, and any failure wins over a failed assumption. */
  private static Throwable combine(@Nullable Throwable first, Throwable next) {
    if (first == null || first instanceof TestAbortedException) {
      return next;
    }
    first.addSuppressed(next);
    return first;
  }

  private static List<Method> find(
      Object instance, Class<? extends Annotation> annotation, HierarchyTraversalMode order) {
    return findAnnotatedMethods(instance.getClass(), annotation, order);
  }

  private static void invoke(Method method, Object instance, List<Object> arguments) {
    ReflectionSupport.invokeMethod(method, instance, select(method, arguments));
  }

  private static Object[] select(Executable executable, List<Object> available) {
    return Arrays.stream(executable.getParameterTypes())
        .map(
            type ->
                available.stream()
                    .filter(type::isInstance)
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new ExtensionConfigurationException(
                                "No rank can supply the " + type + " of " + executable)))
        .toArray();
  }
}
