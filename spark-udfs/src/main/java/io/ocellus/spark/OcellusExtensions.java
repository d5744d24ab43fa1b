package io.ocellus.spark;

import io.ocellus.spark.plan.Planning;
import io.ocellus.spark.sql.Callee;
import io.ocellus.spark.sql.Catalog;
import io.ocellus.spark.sql.ImageFunction;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import scala.Tuple3;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class OcellusExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    for (ImageFunction function : Catalog.FUNCTIONS) {
      extensions.injectFunction(
          new Tuple3<>(
              FunctionIdentifier.apply(function.name()),
              function.info(),
              Callee.of(function.name())::call));
    }
    // No hook reaches the optimizer's last batch, but a check rule runs before each optimization.
    extensions.injectCheckRule(
        session ->
            plan -> {
              Planning.install(session);
              return BoxedUnit.UNIT;
            });
    return BoxedUnit.UNIT;
  }
}
