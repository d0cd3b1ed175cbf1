package io.gangway;

/** A {@link Communicator}'s messages and collectives of Java objects. */
public sealed interface ObjectMessages permits Communicator {}
