/** The soak, which {@code scripts/soak} runs. */
@NullMarked
package io.gangway.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
