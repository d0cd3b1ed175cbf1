/** Parallel files. */
@NullMarked
package io.gangway.internal.files;

import org.jspecify.annotations.NullMarked;
