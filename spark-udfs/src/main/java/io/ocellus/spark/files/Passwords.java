package io.ocellus.spark.files;

import java.util.regex.Pattern;

/** Paths are written into results, keys and messages, so no input's path may hold a password. */
public final class Passwords {
  /**
   * A scheme, as group 1, and a user with a password. If that has a slash, they reach to the last
   * at sign. On the web a user alone may be a token, but on Azure it is a container.
   */
  public static final String IN_PATH =
      "(?is)^(\\s*[a-z][a-z0-9+.-]*://)"
          + "(?:(?<=https?://)[^/?#]*@|[^/:]*:[^/]*@|[^/?#:\\[]*:(?!\\d*(?:[/?#]|$)).*@)";

  /**
   * The same for a URL at the start of a text, or of a string within JSON. It ends at a space or a
   * quote, so an at sign in the words after it is left alone. A user may have a Windows domain.
   */
  public static final String IN_TEXT =
      ("(?i)((?:^|\")(?:\\s|\\\\[nrt])*+[a-z][a-z0-9+.-]*://)(?:(?<=https?://)[^/?#%1$s]*@"
              + "|(?:[\\w-]+\\\\+)?[^/?#:%1$s]*:[^/?#%1$s]*@"
              + "|[^/?#:\\[%1$s]*:(?!\\d*(?:[/?#,%1$s]|$))[^\"\\s]*@)")
          .formatted("\"\\s\\\\");

  private static final Pattern PATTERN = Pattern.compile(IN_PATH);

  private Passwords() {}

  public static boolean areIn(String path) {
    return PATTERN.matcher(path).lookingAt();
  }

  public static String without(String path) {
    return PATTERN.matcher(path).replaceFirst("$1");
  }

  static void requireNone(String path) throws BadFile {
    if (areIn(path)) {
      throw new BadFile(
          "a path may not hold a password; give it in Hadoop's settings, or for a URL use fetch or img_fetch");
    }
  }
}
