package io.ocellus.spark;

import io.ocellus.spark.plan.Planning;
import io.ocellus.spark.sql.Catalog;
import io.ocellus.spark.sql.ImageFunction;
import org.apache.spark.sql.SparkSession;

/** Switches Ocellus on in a running session. {@link OcellusExtensions} does so for all sessions. */
public final class Ocellus {
  private Ocellus() {}

  /** Adds the functions and their planning to this session alone. Calling it again does no harm. */
  public static void register(SparkSession spark) {
    for (ImageFunction function : Catalog.FUNCTIONS) {
      spark
          .sessionState()
          .functionRegistry()
          .registerFunction(function.identifier(), function.info(), function::call);
    }
    Planning.install(spark);
  }
}
