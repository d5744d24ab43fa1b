package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;

/** Adds the rule and the strategy that run image functions in batches. */
public final class Planning {
  private Planning() {}

  public static void install(SparkSession session) {
    ExperimentalMethods methods = session.experimental();
    synchronized (methods) {
      methods.extraOptimizations_$eq(
          including(methods.extraOptimizations(), new BatchImageFunctions()));
      methods.extraStrategies_$eq(including(methods.extraStrategies(), new ImageBatchStrategy()));
    }
  }

  private static <T> scala.collection.immutable.List<T> including(
      scala.collection.Seq<T> present, T ours) {
    List<T> all = Seqs.list(present);
    if (all.stream().noneMatch(ours.getClass()::isInstance)) {
      all.add(ours);
    }
    return Seqs.of(all);
  }
}
