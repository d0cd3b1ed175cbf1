package io.gangway.compat.support;

import java.util.Comparator;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;
import org.junit.jupiter.api.Tag;

/** Runs the classes with launches of their own before dozens of kept ranks share the cores. */
public final class SlowFirst implements ClassOrderer {
  @Override
  public void orderClasses(ClassOrdererContext context) {
    context
        .getClassDescriptors()
        .sort(
            Comparator.comparing((ClassDescriptor type) -> !isSlow(type))
                .thenComparing(type -> type.getTestClass().getName()));
  }

  private static boolean isSlow(ClassDescriptor type) {
    return type.findRepeatableAnnotations(Tag.class).stream()
        .anyMatch(tag -> tag.value().equals("slow"));
  }
}
