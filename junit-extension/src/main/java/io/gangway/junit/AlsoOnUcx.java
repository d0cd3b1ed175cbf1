package io.gangway.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs an {@link MpiTest}, or each one of a class, once more on Open MPI's UCX layer, which is the
 * usual one on InfiniBand. Here it works over shared memory and needs no network card.
 *
 * <p>The further run takes the first of the test's libraries that has the layer, if any has, and
 * two ranks, or else the test's largest count. A test that asks for {@code tcp} gets none.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface AlsoOnUcx {}
