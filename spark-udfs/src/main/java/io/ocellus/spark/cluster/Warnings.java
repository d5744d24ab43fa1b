package io.ocellus.spark.cluster;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import org.apache.spark.SparkEnv;
import org.apache.spark.util.AccumulatorV2;
import org.slf4j.LoggerFactory;

/** Takes executors' reasons for being slow to the driver. Each JVM logs each reason once. */
public final class Warnings extends AccumulatorV2<String, String> {
  private static final long serialVersionUID = 1L;

  private static final Set<String> LOGGED = ConcurrentHashMap.newKeySet();

  /** A large cluster would fill the stage's page. */
  private static final int MOST_SHOWN = 10;

  private final Set<String> lines = new ConcurrentSkipListSet<>();

  /** Gives the line that was logged. */
  public static String log(String executor, String what) {
    return logOnce(
        "Ocellus on %s %s"
            .formatted(executor.equals("driver") ? "the driver" : "executor " + executor, what));
  }

  @Override
  public void add(String what) {
    lines.add(log(SparkEnv.get().executorId(), what));
  }

  @Override
  public void merge(AccumulatorV2<String, String> task) {
    ((Warnings) task).lines.forEach(line -> lines.add(logOnce(line)));
  }

  @Override
  public String value() {
    return lines.stream().limit(MOST_SHOWN).collect(Collectors.joining("\n"));
  }

  @Override
  public boolean isZero() {
    return lines.isEmpty();
  }

  @Override
  public Warnings copy() {
    Warnings copy = new Warnings();
    copy.lines.addAll(lines);
    return copy;
  }

  @Override
  public void reset() {
    lines.clear();
  }

  private static String logOnce(String line) {
    if (LOGGED.add(line)) {
      LoggerFactory.getLogger(Warnings.class).warn(line);
    }
    return line;
  }
}
