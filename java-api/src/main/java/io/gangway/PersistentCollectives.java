package io.gangway;

/** A {@link Communicator}'s collectives that are prepared once and started many times. */
public sealed interface PersistentCollectives permits Communicator {}
