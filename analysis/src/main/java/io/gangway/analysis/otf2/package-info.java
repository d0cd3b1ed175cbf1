/** Exports a trace in the Open Trace Format 2, version 3.0, without that format's C library. */
@NullMarked
package io.gangway.analysis.otf2;

import org.jspecify.annotations.NullMarked;
