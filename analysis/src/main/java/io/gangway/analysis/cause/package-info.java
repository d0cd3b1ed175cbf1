/** Finds waits, follows them back to their causes and decides which deserve an alarm. */
@NullMarked
package io.gangway.analysis.cause;

import org.jspecify.annotations.NullMarked;
