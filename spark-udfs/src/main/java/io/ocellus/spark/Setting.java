package io.ocellus.spark;

import io.ocellus.engine.DeviceChoice;
import io.ocellus.engine.EngineOptions;
import io.ocellus.image.Require;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Every setting. The manual's page of settings is generated from these. */
public enum Setting {
  DEVICE(
      "device",
      EngineOptions.DEFAULTS.device().word(),
      "`auto` takes a GPU if there is one, else `java`, and logs the reason once. `gpu` fails"
          + " without one. `opencl-cpu` runs the kernels on PoCL or the like, for testing. `java`"
          + " needs no OpenCL. All give the same bytes."),
  MAX_PIXELS(
      "maxPixels",
      String.valueOf(EngineOptions.DEFAULTS.maxPixels()),
      "A file whose header claims more pixels is a bad file, and nothing is allocated for it."),
  BATCH_BYTES(
      "batchBytes",
      mebibytes(EngineOptions.DEFAULTS.batchBytes()),
      "Bounds a batch's rows on the heap and its copies to and from the device. On the device it"
          + " may take eight times as much. A task has two batches under way, and a larger row"
          + " makes a batch of its own."),
  DEVICE_MEMORY(
      "deviceMemory",
      mebibytes(EngineOptions.DEFAULTS.deviceBytes()),
      "The most device memory that an executor's tasks hold together, capped at half the device's."
          + " Tasks wait for it, and a row that needs more runs in Java. An executor reads it once."),
  PINNED_MEMORY(
      "pinnedMemory",
      mebibytes(EngineOptions.DEFAULTS.pinnedBytes()),
      "Likewise for page-locked host memory, which lies outside the heap.");

  private final String key;
  private final String defaultValue;
  private final String description;

  Setting(String name, String defaultValue, String description) {
    this.key = "spark.ocellus." + name;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  public static EngineOptions engineOptions(SQLConf conf) {
    return new EngineOptions(
        device(DEVICE.in(conf)),
        maxPixels(conf),
        BATCH_BYTES.bytes(conf),
        DEVICE_MEMORY.bytes(conf),
        PINNED_MEMORY.bytes(conf));
  }

  public static long maxPixels(SQLConf conf) {
    return MAX_PIXELS.positive(conf, Long::parseLong, "a positive whole number");
  }

  public static DeviceChoice device(String word) {
    for (DeviceChoice choice : DeviceChoice.values()) {
      if (choice.word().equalsIgnoreCase(word)) {
        return choice;
      }
    }
    throw DEVICE.wrong(
        word,
        Require.choices(Arrays.stream(DeviceChoice.values()).map(DeviceChoice::word).toList()));
  }

  public String key() {
    return key;
  }

  String defaultValue() {
    return defaultValue;
  }

  String description() {
    return description;
  }

  private String in(SQLConf conf) {
    return conf.getConfString(key, defaultValue).trim();
  }

  private long bytes(SQLConf conf) {
    return positive(conf, JavaUtils::byteStringAsBytes, "a positive size, such as 64m");
  }

  private long positive(SQLConf conf, Function<String, Long> parser, String expected) {
    long value;
    try {
      value = parser.apply(in(conf));
    } catch (NumberFormatException e) {
      throw wrong(in(conf), expected);
    }
    if (value < 1) {
      throw wrong(in(conf), expected);
    }
    return value;
  }

  private IllegalArgumentException wrong(String value, String expected) {
    return new IllegalArgumentException(
        "%s is '%s', but must be %s".formatted(key, value, expected));
  }

  private static String mebibytes(long bytes) {
    return (bytes >> 20) + "m";
  }
}
