package io.ocellus.spark;

import io.ocellus.spark.plan.Planning;
import io.ocellus.spark.sql.Catalog;
import io.ocellus.spark.sql.ImageFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.SimpleFunctionRegistry;

/** Switches Ocellus on in a running session. {@link OcellusExtensions} does so for all sessions. */
public final class Ocellus {
  private Ocellus() {}

  /** Adds the functions and their planning to this session alone. Calling it again does no harm. */
  public static void register(SparkSession spark) {
    for (ImageFunction function : Catalog.FUNCTIONS) {
      spark
          .sessionState()
          .functionRegistry()
          .registerFunction(temporaryName(function), function.info(), function::call);
    }
    Planning.install(spark);
  }

  /**
   * Spark's versions qualify the name in different ways, and their own call for it drops the help.
   */
  private static FunctionIdentifier temporaryName(ImageFunction function) {
    SimpleFunctionRegistry scratch = new SimpleFunctionRegistry();
    scratch.createOrReplaceTempFunction(function.name(), function::call, "java_udf");
    return scratch.listFunction().head();
  }
}
