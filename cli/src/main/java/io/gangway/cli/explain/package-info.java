/** The explain command. */
@NullMarked
package io.gangway.cli.explain;

import org.jspecify.annotations.NullMarked;
