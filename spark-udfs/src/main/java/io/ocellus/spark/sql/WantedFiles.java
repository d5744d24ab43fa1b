package io.ocellus.spark.sql;

import io.ocellus.spark.files.Stores;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.SparkFunction.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The files that one {@link FileRead} will ask a row for, as far as the row's inputs tell. A
 * condition with an image function in it is not known yet, so both its branches count.
 *
 * @param paths gives a path, NULL, or arrays of those, from the statuses of the inputs
 * @param position of the input that takes the files
 */
record WantedFiles(Expression paths, Stores stores, int position) {
  static List<WantedFiles> of(Expression chain, RowInputs inputs) {
    return new Search(inputs, Set.of()).in(chain);
  }

  /** None if that fails, since the graph then meets the same failure. */
  Stream<UTF8String> in(@Nullable Object[] statuses) {
    return flat(
        Thrown.statusOf(() -> paths.eval(new GenericInternalRow(statuses))), paths.dataType());
  }

  private static Stream<UTF8String> flat(@Nullable Object value, DataType type) {
    if (value instanceof ArrayData items && type instanceof ArrayType array) {
      return Arrays.stream(items.toObjectArray(array.elementType()))
          .flatMap(item -> flat(item, array.elementType()));
    }
    return value instanceof UTF8String path ? Stream.of(path) : Stream.empty();
  }

  private record Search(RowInputs inputs, Set<ExprId> variables) {
    List<WantedFiles> in(Expression expression) {
      if (!FileRead.isIn(expression)) {
        return List.of();
      }
      if (expression instanceof FileRead read && isKnown(read.path())) {
        return List.of(
            new WantedFiles(
                known(read.path(), variables), read.stores(), inputs.filesPosition(read)));
      }
      List<Expression> children = Seqs.list(expression.children());
      if (expression instanceof If || expression instanceof CaseWhen) {
        return inBranches(children);
      }
      if (Chains.isLoop(expression) && isKnown(children.get(0))) {
        return inLoop(children.get(0), (LambdaFunction) children.get(1));
      }
      return children.stream().flatMap(child -> in(child).stream()).toList();
    }

    /** The parts are pairs of a condition and its value, and then perhaps the last value. */
    private List<WantedFiles> inBranches(List<Expression> parts) {
      if (parts.size() < 2 || !isKnown(parts.get(0))) {
        return parts.stream().flatMap(part -> in(part).stream()).toList();
      }
      Expression condition = known(parts.get(0), variables);
      List<WantedFiles> wanted =
          new ArrayList<>(changed(in(parts.get(1)), each -> new If(condition, each, none(each))));
      wanted.addAll(
          changed(
              inBranches(parts.subList(2, parts.size())),
              each -> new If(condition, none(each), each)));
      return wanted;
    }

    private List<WantedFiles> inLoop(Expression array, LambdaFunction lambda) {
      return changed(
          new Search(inputs, Lambdas.boundIn(lambda, variables)).in(lambda.function()),
          each ->
              new ArrayTransform(
                  known(array, variables),
                  new LambdaFunction(each, lambda.arguments(), lambda.hidden())));
    }

    /** A user's function of a lambda's variable would be called twice. */
    private boolean isKnown(Expression expression) {
      return !Chains.hasCall(expression)
          && variables.containsAll(Lambdas.free(expression))
          && !(Lambdas.usesOuterVariable(expression)
              && expression.exists(UserDefinedExpression.class::isInstance));
    }

    /** The graph has the same inputs, so each is evaluated once, and is random only once. */
    private Expression known(Expression part, Set<ExprId> bound) {
      if (part instanceof LambdaFunction || Lambdas.usesAny(part, bound)) {
        Set<ExprId> inside = Lambdas.boundIn(part, bound);
        return part.mapChildren(child -> known(child, inside));
      }
      return part instanceof Literal ? part : new Operand(inputs.position(part), part.dataType());
    }

    private static List<WantedFiles> changed(
        List<WantedFiles> wanted, UnaryOperator<Expression> change) {
      return wanted.stream()
          .map(each -> new WantedFiles(change.apply(each.paths()), each.stores(), each.position()))
          .toList();
    }

    private static Expression none(Expression like) {
      return new Literal(null, like.dataType());
    }
  }
}
