package io.gangway.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.function.Predicate;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test that runs on every rank of a real MPI job, once for each library and rank count.
 *
 * <pre>{@code
 * @MpiTest(ranks = {1, 2, 4})
 * void countsTheRanks(Communicator world) {
 *   assertEquals(world.size(), world.allReduce(1, Op.SUM));
 * }
 * }</pre>
 *
 * <p>The method and its {@code @BeforeEach} and {@code @AfterEach} methods run on the thread that
 * initialised MPI, and may take any of these parameters:
 *
 * <ul>
 *   <li>{@link io.gangway.Communicator}: a duplicate of the world that no other test uses;
 *   <li>{@link io.gangway.Mpi}: the running job, which the test must not finish;
 *   <li>{@link java.nio.file.Path}: an empty folder that the test's ranks share;
 *   <li>{@link MpiLauncher}: the library under test.
 * </ul>
 *
 * <p>{@code @BeforeAll} and {@code @AfterAll} methods and other extensions run only in the JVM that
 * runs JUnit. Tests whose rank count, JVM arguments, environment and transport are equal share one
 * job, so static state on the ranks outlives a test.
 *
 * <p>While JUnit's JVM is being debugged, a test of one rank runs inside it. For any other, the
 * property {@code gangway.test.debug} names a rank that waits for a debugger.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(MpiTestExtension.class)
public @interface MpiTest {
  /** The job sizes to run on. They may exceed the number of cores. */
  int[] ranks() default 2;

  /** How long the test may take, not counting the job's start. */
  int timeoutSeconds() default 60;

  /** Further arguments for each rank's JVM. */
  String[] jvmArgs() default {};

  /** Further environment variables for the job, each as {@code NAME=value}. */
  String[] environment() default {};

  /** Whether messages go through TCP on the loopback interface instead of shared memory. */
  boolean tcp() default false;

  /**
   * Whether the test fails at its first mistake in the use of MPI, as {@code GANGWAY_VERIFY} finds
   * them. It then gets a job of its own, whose end shows the messages and requests that it has
   * left.
   */
  boolean verify() default false;

  /** Filters that a library must all pass. Each needs a constructor without parameters. */
  Class<? extends Predicate<MpiLauncher>>[] libraries() default {};
}
