package io.ocellus.spark.source;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The scan's SQL metrics. Spark makes each anew from its class. */
public abstract class FileCount extends CustomSumMetric {
  /** Files and members that give no row. */
  public static final class Skipped extends FileCount {
    @Override
    public String name() {
      return "skipped";
    }
  }

  /** Rows with no content. */
  public static final class Unreadable extends FileCount {
    @Override
    public String name() {
      return "unreadable";
    }
  }

  private record Value(String name, long value) implements CustomTaskMetric {}

  @Override
  public String description() {
    return name() + " files";
  }

  CustomTaskMetric at(long value) {
    return new Value(name(), value);
  }
}
