/**
 * Tests for MPI programs. {@link io.gangway.junit.MpiTest} runs a test method on several ranks;
 * {@link io.gangway.junit.MpiLauncher} starts a whole program as a job of its own.
 */
@NullMarked
package io.gangway.junit;

import org.jspecify.annotations.NullMarked;
