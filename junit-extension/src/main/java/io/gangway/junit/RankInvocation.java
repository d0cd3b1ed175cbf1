package io.gangway.junit;

import io.gangway.bridge.load.DebugAgent;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.io.TempDir;

/** One run of a test: keeps JUnit from running its methods, and has the ranks run them. */
record RankInvocation(JobSpec spec, Duration timeout)
    implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {

  @Override
  public String getDisplayName(int invocationIndex) {
    return spec.name();
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    // JUnit refuses a parameter that two resolvers claim. The ranks treat both kinds of Path alike.
    return TestMethod.PARAMETER_TYPES.contains(parameter.getParameter().getType())
        && !parameter.isAnnotated(TempDir.class);
  }

  @Override
  @SuppressWarnings("NullAway") // JUnit allows null, and the method is never called with it.
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
    TestMethod.checkParameters(call.getExecutable());
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context) {
    invocation.skip();
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    invocation.skip();
    List<Class<?>> classes =
        context.getRequiredTestInstances().getAllInstances().stream()
            .<Class<?>>map(Object::getClass)
            .toList();
    TestMethod test = new TestMethod(classes, call.getExecutable());
    OptionalInt debugged = Settings.debuggedRank();
    JobPool pool = JobPool.of(context);
    if (debugged.isEmpty() && DebugAgent.isLoaded()) {
      String obstacle = LocalRank.tryToRun(spec, test);
      if (obstacle == null) {
        return;
      }
      pool.sayOnce(
          ("%s runs outside the debugged JVM, because %s. To stop at its breakpoints, set"
                  + " -Dgangway.test.debug=0 (or another rank).")
              .formatted(spec.name(), obstacle));
    } else if (debugged.orElse(0) >= spec.ranks()) {
      pool.sayOnce(spec.name() + " has no rank " + debugged.getAsInt() + " for gangway.test.debug");
    }
    pool.run(spec, test, timeout);
  }
}
