/** Turns the calls that the core reports into a trace. */
@NullMarked
package io.gangway.internal.tracing;

import org.jspecify.annotations.NullMarked;
