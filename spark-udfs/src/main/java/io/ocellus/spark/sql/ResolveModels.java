package io.ocellus.spark.sql;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.model.Declaration;
import io.ocellus.spark.model.PythonModel;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Option;

/** Replaces each Python UDF that {@code ocellus.model} has made with a call in the graph. */
public final class ResolveModels extends Rule<LogicalPlan> {
  private static final int CHANNELS_FIELD = ColumnTypes.IMAGE.fieldIndex("nChannels");

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan.analyzed() || !plan.containsPattern(TreePattern.PYTHON_UDF())) {
      return plan;
    }
    return plan.mapChildren(this::apply).mapExpressions(ResolveModels::resolve);
  }

  private static Expression resolve(Expression expression) {
    Expression inner = expression.mapChildren(ResolveModels::resolve);
    Declaration declared = inner.resolved() ? Declaration.of(inner) : null;
    if (declared == null) {
      return inner;
    }
    if (inner.children().size() != 1) {
      throw new IllegalArgumentException(
          "the model '%s' takes one argument, but is given %d"
              .formatted(declared.name(), inner.children().size()));
    }
    Expression argument = inner.children().head();
    if (!declared.steps().isEmpty() && ColumnTypes.isImage(argument.dataType())) {
      argument = inColour(argument);
    }
    for (List<Object> step : declared.steps()) {
      argument = call((String) step.get(0), argument, step.subList(1, step.size()));
    }
    return new ModelCall(new PythonModel(declared, (PythonUDF) inner), argument);
  }

  /** Gray is repeated and alpha is dropped, as when a file is decoded. */
  private static Expression inColour(Expression image) {
    return new If(
        new LessThan(new GetStructField(image, CHANNELS_FIELD, Option.empty()), constant(3)),
        call("img_channels", image, List.of(0, 0, 0)),
        call("img_channels", image, List.of(0, 1, 2)));
  }

  private static Expression call(String function, Expression first, List<?> constants) {
    return Callee.of(function)
        .call(
            Seqs.of(
                Stream.concat(Stream.of(first), constants.stream().map(ResolveModels::constant))
                    .toList()));
  }

  private static Expression constant(Object value) {
    return Literal$.MODULE$.apply(
        value instanceof List<?> numbers
            ? numbers.stream().mapToDouble(each -> ((Number) each).doubleValue()).toArray()
            : value);
  }
}
