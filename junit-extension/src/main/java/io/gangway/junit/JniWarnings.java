package io.gangway.junit;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Recognises the complaints of {@code -Xcheck:jni} that do not end the process. */
final class JniWarnings {
  /** A warning's first line, and the stack below it. */
  private static final Pattern WARNING =
      Pattern.compile(
          "(?:WARNING in native method|WARNING: JNI local refs|Warning: Calling other JNI functions"
              + "|Warning: SIG\\w+ handler).*\\n?(?:\\t.*\\n?)*+");

  /** A stack whose first frame outside the JDK is JNA's. */
  private static final Pattern FROM_JNA =
      Pattern.compile(".*\\n(?:\\t(?:at (?:java|jdk)\\.|- ).*\\n)*+\\tat com\\.sun\\.jna\\.");

  private JniWarnings() {}

  static boolean areIn(String output) {
    return WARNING.matcher(output).find();
  }

  /** Where a warning begins whose stack may yet go on, or else the output's length. */
  static int startOfUnfinished(String output) {
    return WARNING
        .matcher(output)
        .results()
        .filter(warning -> warning.end() == output.length())
        .findFirst()
        .map(MatchResult::start)
        .orElse(output.length());
  }

  /** Removes the warnings about JNA's own native code, which a test that uses JNA cannot cure. */
  static String withoutThoseOfJna(String output) {
    return WARNING.matcher(output).replaceAll(warning -> isFromJna(warning) ? "" : "$0");
  }

  private static boolean isFromJna(MatchResult warning) {
    return FROM_JNA.matcher(warning.group()).lookingAt();
  }
}
