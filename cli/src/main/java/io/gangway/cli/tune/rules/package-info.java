/** Rules that choose a collective's algorithm by message size, in each library's own form. */
@NullMarked
package io.gangway.cli.tune.rules;

import org.jspecify.annotations.NullMarked;
