/** {@code gangway tune}: the search for the settings under which a job runs fastest. */
@NullMarked
package io.gangway.cli.tune;

import org.jspecify.annotations.NullMarked;
