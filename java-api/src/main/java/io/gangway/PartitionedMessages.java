package io.gangway;

/** A {@link Communicator}'s messages that are filled and sent part by part. */
public sealed interface PartitionedMessages permits Communicator {}
