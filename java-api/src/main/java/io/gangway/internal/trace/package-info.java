/** Writes the trace files that {@code docs/trace-format.md} specifies. */
@NullMarked
package io.gangway.internal.trace;

import org.jspecify.annotations.NullMarked;
