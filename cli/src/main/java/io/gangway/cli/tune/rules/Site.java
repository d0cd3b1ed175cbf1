package io.gangway.cli.tune.rules;

import java.nio.file.Path;
import java.util.Map;

/**
 * What a launcher's command starts.
 *
 * @param library its name and version
 * @param file the shared library
 * @param choices for each control variable that chooses an algorithm, its names and their numbers
 */
public record Site(String library, Path file, int ranks, Map<String, Map<String, Long>> choices) {}
