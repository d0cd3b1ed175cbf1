/** Carries out MPJ Express's calls through {@code io.gangway}. */
@NullMarked
package io.gangway.mpj;

import org.jspecify.annotations.NullMarked;
