package io.ocellus.spark.source;

import io.ocellus.spark.files.Options;
import java.util.Arrays;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** All the options of the source. Any other gets a warning. */
public enum SourceOption {
  PATH("path"),
  PATHS("paths"),
  SAMPLES("samples"),
  WITH_SKIPPED("withSkipped"),
  EXCLUDE("exclude"),
  PATH_GLOB_FILTER("pathGlobFilter"),
  RECURSIVE_FILE_LOOKUP("recursiveFileLookup"),
  MODIFIED_BEFORE("modifiedBefore"),
  MODIFIED_AFTER("modifiedAfter"),
  TIME_ZONE("timeZone"),
  IGNORE_MISSING_FILES("ignoreMissingFiles"),
  IGNORE_CORRUPT_FILES("ignoreCorruptFiles"),
  MAX_FILES_PER_TRIGGER("maxFilesPerTrigger");

  private final String key;

  SourceOption(String key) {
    this.key = key;
  }

  static void checkForBatch(CaseInsensitiveStringMap options) {
    Options.warnOfUnknown(
        "The ocellus source",
        options,
        Arrays.stream(values())
            .filter(option -> option != MAX_FILES_PER_TRIGGER)
            .map(SourceOption::key)
            .toList());
  }

  static void checkForStream(CaseInsensitiveStringMap options) {
    Options.warnOfUnknown(
        "The ocellus source of a stream",
        options,
        Arrays.stream(values()).map(SourceOption::key).toList());
  }

  public String key() {
    return key;
  }

  boolean isIn(CaseInsensitiveStringMap options) {
    return options.containsKey(key);
  }

  boolean isOn(CaseInsensitiveStringMap options) {
    return Options.isOn(options, key);
  }
}
