/** {@code gangway check}: short exercises of the whole API that verify their own results. */
@NullMarked
package io.gangway.cli.check;

import org.jspecify.annotations.NullMarked;
