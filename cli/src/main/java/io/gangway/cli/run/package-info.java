/** {@code gangway run}: works out the command that starts a job here, and runs it. */
@NullMarked
package io.gangway.cli.run;

import org.jspecify.annotations.NullMarked;
