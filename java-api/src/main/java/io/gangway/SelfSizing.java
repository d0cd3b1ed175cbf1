package io.gangway;

/** A {@link Communicator}'s operations that work out their own sizes. */
public sealed interface SelfSizing permits Communicator {}
