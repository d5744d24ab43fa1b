package io.ocellus.jobs.command;

import io.ocellus.engine.DeviceChoice;
import io.ocellus.engine.Engine;
import io.ocellus.engine.EngineOptions;
import io.ocellus.engine.NoDeviceException;
import io.ocellus.spark.Ocellus;
import io.ocellus.spark.cluster.Assignment;
import io.ocellus.spark.settings.Setting;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that needs Spark, and the session that they describe. */
public final class SessionOptions {
  private static final String MISSING = "missing: ";

  @Option(
      names = "--device",
      converter = DeviceWord.class,
      description = "auto, gpu, opencl-cpu or java. Default: spark.ocellus.device, or else auto.")
  private @Nullable DeviceChoice device;

  /** A session of the command's own, so that its settings touch no other. */
  public SparkSession open() {
    SparkSession spark = SparkSession.builder().getOrCreate().newSession();
    Ocellus.register(spark);
    if (device != null) {
      spark.conf().set(Setting.DEVICE.key(), device.word());
    }
    return spark;
  }

  /** Ocellus's settings as the session will have them. */
  public SQLConf settings(SparkConf given) {
    SQLConf conf = Setting.among(given);
    if (device != null) {
      conf.setConfString(Setting.DEVICE.key(), device.word());
    }
    return conf;
  }

  public static EngineOptions engineOptions(SparkSession spark) {
    return engineOptions(spark.sessionState().conf());
  }

  public static EngineOptions engineOptions(SQLConf conf) {
    try {
      return Setting.engineOptions(conf);
    } catch (IllegalArgumentException e) {
      throw new Refusal(String.valueOf(e.getMessage()));
    }
  }

  /** Asks the executors, since the driver may have other devices or none. */
  public static String devicesOfExecutors(SparkSession spark) {
    EngineOptions options = engineOptions(spark);
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    int tasks = context.defaultParallelism();
    Set<String> answers =
        new TreeSet<>(
            context
                .parallelize(Collections.nCopies(tasks, 0), tasks)
                .map(unused -> deviceName(options))
                .collect());
    for (String answer : answers) {
      if (answer.startsWith(MISSING)) {
        throw new Refusal(answer.substring(MISSING.length()));
      }
    }
    return String.join(", ", answers);
  }

  /** Does not throw, since Spark would log a failed task with pages of stack traces. */
  private static String deviceName(EngineOptions options) {
    try {
      return new Engine(Assignment.ofTask(options)).deviceName();
    } catch (NoDeviceException e) {
      return MISSING + e.getMessage();
    }
  }

  static final class DeviceWord implements ITypeConverter<DeviceChoice> {
    @Override
    public DeviceChoice convert(String word) {
      try {
        return Setting.device(word);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
