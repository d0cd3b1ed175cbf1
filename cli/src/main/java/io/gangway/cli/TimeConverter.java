package io.gangway.cli;

import io.gangway.internal.settings.Settings;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as Gangway's settings are read. */
public final class TimeConverter implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    long nanos = Settings.parseNanos(text.strip());
    if (nanos < 0) {
      throw new TypeConversionException("'" + text + "' is no time with a unit, such as 90s or 5m");
    }
    return Duration.ofNanos(nanos);
  }
}
