/** Profiles, settings and the protocol of tuning runs, as text that no library has seen yet. */
@NullMarked
package io.gangway.internal.tuning;

import org.jspecify.annotations.NullMarked;
