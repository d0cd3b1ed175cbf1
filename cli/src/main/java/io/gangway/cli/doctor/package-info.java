/** The doctor command: what a job would load on this machine, and what could go wrong. */
@NullMarked
package io.gangway.cli.doctor;

import org.jspecify.annotations.NullMarked;
