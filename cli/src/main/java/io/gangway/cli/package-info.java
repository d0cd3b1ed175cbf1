/** The gangway command's entry point, and what its subcommands share. */
@NullMarked
package io.gangway.cli;

import org.jspecify.annotations.NullMarked;
