package io.gangway.junit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

/** Turns an {@link MpiTest} into one invocation for each library and rank count. */
final class MpiTestExtension implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), MpiTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    MpiTest test =
        AnnotationSupport.findAnnotation(context.getTestMethod(), MpiTest.class).orElseThrow();
    TestMethod.checkParameters(context.getRequiredTestMethod());
    if (test.timeoutSeconds() < 1) {
      throw new ExtensionConfigurationException(
          "@MpiTest(timeoutSeconds) must be positive, but is " + test.timeoutSeconds());
    }
    Duration timeout = Duration.ofSeconds(test.timeoutSeconds());
    List<Integer> sizes = sizes(test);
    List<TestTemplateInvocationContext> invocations = new ArrayList<>();
    List<MpiLauncher> launchers = launchers(test, sizes);
    for (MpiLauncher launcher : launchers) {
      for (int ranks : sizes) {
        invocations.add(new RankInvocation(JobSpec.of(launcher, ranks, test), timeout));
      }
    }
    if (!test.tcp() && wantsUcx(context)) {
      int ranks = sizes.contains(2) ? 2 : Collections.max(sizes);
      launchers.stream()
          .filter(Discovery::hasUcxLayer)
          .findFirst()
          .map(launcher -> JobSpec.of(launcher, ranks, test).onUcx())
          .ifPresent(spec -> invocations.add(new RankInvocation(spec, timeout)));
    }
    return invocations.stream();
  }

  private static boolean wantsUcx(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), AlsoOnUcx.class)
        || AnnotationSupport.isAnnotated(context.getTestClass(), AlsoOnUcx.class);
  }

  private static List<Integer> sizes(MpiTest test) {
    List<Integer> sizes = Arrays.stream(test.ranks()).distinct().boxed().toList();
    if (sizes.isEmpty() || sizes.stream().anyMatch(ranks -> ranks < 1)) {
      throw new ExtensionConfigurationException(
          "@MpiTest(ranks) needs one or more positive counts, but has " + sizes);
    }
    List<Integer> allowed = Settings.ranks();
    List<Integer> chosen =
        allowed.isEmpty() ? sizes : sizes.stream().filter(allowed::contains).toList();
    if (chosen.isEmpty()) {
      throw new TestAbortedException(
          "The test runs on " + sizes + " ranks, and gangway.test.ranks allows " + allowed);
    }
    return chosen;
  }

  private static List<MpiLauncher> launchers(MpiTest test, List<Integer> sizes) {
    List<MpiLauncher> launchers =
        sizes.contains(1) ? Discovery.selectedForOneRank() : MpiLauncher.all();
    for (Class<? extends Predicate<MpiLauncher>> filter : test.libraries()) {
      List<MpiLauncher> left =
          launchers.stream().filter(ReflectionSupport.newInstance(filter)).toList();
      if (left.isEmpty()) {
        throw new TestAbortedException(filter.getSimpleName() + " accepts none of " + launchers);
      }
      launchers = left;
    }
    return launchers;
  }
}
