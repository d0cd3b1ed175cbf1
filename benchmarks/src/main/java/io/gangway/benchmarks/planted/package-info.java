/**
 * Programs with planted causes of lost time, and the score of what {@code explain} says of them.
 */
@NullMarked
package io.gangway.benchmarks.planted;

import org.jspecify.annotations.NullMarked;
