/** One-sided communication. */
@NullMarked
package io.gangway.internal.windows;

import org.jspecify.annotations.NullMarked;
