/** {@code gangway tune --collectives}: the search for each message size's best algorithm. */
@NullMarked
package io.gangway.cli.tune.collectives;

import org.jspecify.annotations.NullMarked;
