package io.ocellus.spark.files;

import java.util.List;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.slf4j.LoggerFactory;

/** The checks that the options of the source and of the sink share. */
public final class Options {
  private Options() {}

  /** A name with a dot is a setting for Hadoop, and one that starts with __ is Spark's own. */
  public static void warnOfUnknown(
      String owner, CaseInsensitiveStringMap options, List<String> known) {
    for (String name : options.asCaseSensitiveMap().keySet()) {
      if (!name.contains(".")
          && !name.startsWith("__")
          && known.stream().noneMatch(name::equalsIgnoreCase)) {
        LoggerFactory.getLogger(Options.class)
            .warn(
                "{} has no option '{}'. It takes {}, and Hadoop's settings",
                owner,
                name,
                String.join(", ", known));
      }
    }
  }

  /** False unless it is given. */
  public static boolean isOn(CaseInsensitiveStringMap options, String name) {
    String value = options.getOrDefault(name, "false");
    if (!value.matches("(?i)true|false")) {
      throw new IllegalArgumentException(
          "%s is '%s', but must be true or false".formatted(name, value));
    }
    return Boolean.parseBoolean(value);
  }
}
