package io.gangway.bridge.load;

import org.jspecify.annotations.Nullable;

/**
 * The environment as native code sees it. {@link System#getenv} is a copy that never changes.
 *
 * <p>Setting a variable is not safe while another thread's native code reads one, so do it before
 * MPI starts.
 */
public final class NativeEnvironment {
  private NativeEnvironment() {}

  /**
   * Sets a variable unless it is set already, even to an empty value.
   *
   * @return whether this call set it
   * @throws IllegalArgumentException if no environment can hold the name or the value
   */
  public static synchronized boolean set(String name, String value) {
    if (value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("The value of " + name + " holds a NUL character");
    }
    if (get(name) != null) {
      return false;
    }
    if (!Libc.get().setenv(name, value)) {
      throw new LoadException("There is no memory left to set " + name);
    }
    return true;
  }

  /**
   * Returns a variable's value, or null if it is not set.
   *
   * @throws IllegalArgumentException if no environment can hold the name
   */
  public static synchronized @Nullable String get(String name) {
    if (name.isEmpty() || name.indexOf('=') >= 0 || name.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("'" + name + "' cannot name an environment variable");
    }
    return Libc.get().getenv(name);
  }
}
