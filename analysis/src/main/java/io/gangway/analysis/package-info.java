/** Explains a trace: the entry point for the command line. */
@NullMarked
package io.gangway.analysis;

import org.jspecify.annotations.NullMarked;
