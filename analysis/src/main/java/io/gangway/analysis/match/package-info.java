/** Pairs the ranks' operations and aligns their clocks. */
@NullMarked
package io.gangway.analysis.match;

import org.jspecify.annotations.NullMarked;
