/** Which library is loaded, and where it goes wrong. */
@NullMarked
package io.gangway.internal.quirks;

import org.jspecify.annotations.NullMarked;
