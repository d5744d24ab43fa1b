package io.ocellus.spark.sql;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the {@link Catalog}.
 *
 * @param example an expression over a column {@code content} of files and their {@code path}
 */
public record ImageFunction(
    String name,
    List<Parameter> parameters,
    String summary,
    String example,
    Definition definition) {
  /** What a call with sound arguments means. */
  public sealed interface Definition {}

  /** Adds to a pipeline. */
  record Step(DataType type, Function<Arguments, Term> lowering) implements Definition {}

  /** Stands for another expression. */
  record Rewrite(Function<List<Expression>, Expression> expression) implements Definition {}

  public String signature() {
    return parameters.stream()
        .map(Parameter::declaration)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }

  /** What {@code DESCRIBE FUNCTION} shows. */
  public ExpressionInfo info() {
    String arguments =
        parameters.stream()
            .map(parameter -> "      * %s - %s\n".formatted(parameter.name(), parameter.expected()))
            .collect(Collectors.joining("", "\n    Arguments:\n", "  "));
    String examples = "\n    Examples:\n      > SELECT %s FROM photos;\n  ".formatted(example);
    return new ExpressionInfo(
        ImageCall.class.getName(),
        null,
        name,
        signature() + " - " + summary,
        arguments,
        examples,
        "",
        "",
        "",
        "",
        "java_udf");
  }

  /** The argument at a position, or its default. */
  Expression argument(List<Expression> given, int position) {
    return position < given.size()
        ? given.get(position)
        : Objects.requireNonNull(parameters.get(position).fallback());
  }

  @Nullable String problem(List<Expression> given) {
    long required = parameters.stream().filter(parameter -> parameter.fallback() == null).count();
    if (given.size() < required
        || (given.size() > parameters.size() && !parameters.get(parameters.size() - 1).repeats())) {
      return "%s cannot take %d arguments".formatted(signature(), given.size());
    }
    for (int i = 0; i < given.size(); i++) {
      Parameter parameter = parameters.get(Math.min(i, parameters.size() - 1));
      Expression argument = given.get(i);
      if (argument instanceof NamedArgumentExpression) {
        return signature() + " takes its arguments by position, not by name";
      }
      if (!parameter.accepts().test(argument)) {
        String found =
            argument.foldable() ? argument.sql() : "a column of " + argument.dataType().sql();
        return "the argument '%s' of %s is %s, but must be %s"
            .formatted(parameter.name(), name, found, parameter.expected());
      }
    }
    return null;
  }
}
