/**
 * The main class of {@code lib/starter.jar}, under the name that IDE settings for MPJ Express use.
 */
@NullMarked
package runtime.starter;

import org.jspecify.annotations.NullMarked;
