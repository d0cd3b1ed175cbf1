package io.gangway;

/**
 * The work to do with a window or file that all ranks free together afterwards.
 *
 * @param <T> what the scope holds
 */
@FunctionalInterface
public interface ScopeBody<T> {
  /** Runs on each rank. Whatever it throws ends the whole job. */
  void run(T resource) throws Exception;
}
