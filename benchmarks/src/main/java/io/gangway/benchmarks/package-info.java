/** Measures Gangway beside the same loops in C. Run it with {@code scripts/bench}. */
@NullMarked
package io.gangway.benchmarks;

import org.jspecify.annotations.NullMarked;
