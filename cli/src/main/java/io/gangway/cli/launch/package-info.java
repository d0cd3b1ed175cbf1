/** What the subcommands that start or inspect jobs share. */
@NullMarked
package io.gangway.cli.launch;

import org.jspecify.annotations.NullMarked;
