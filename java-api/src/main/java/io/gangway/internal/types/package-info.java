/** Datatypes, reductions, and typed memory with its staging. */
@NullMarked
package io.gangway.internal.types;

import org.jspecify.annotations.NullMarked;
