package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.probe.Collective;

/**
 * One of a library's ways to make a collective.
 *
 * @param code what the library's rules say for it
 * @param leastItems the fewest items that it can take
 */
public record Algorithm(Collective collective, String name, String code, int leastItems) {}
