package io.ocellus.spark.sink;

import io.ocellus.spark.files.SampleNames;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Callee;
import io.ocellus.spark.sql.Calls;
import io.ocellus.spark.sql.GraphExpression;
import io.ocellus.spark.sql.ImageCall;
import io.ocellus.spark.sql.ModelCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import scala.runtime.BoxedUnit;

/** How each column of an analysed query is computed from those that it reads. */
final class Derivations {
  /**
   * @param digest the same in every run and session, and with or without {@code try_img}, which
   *     changes no good row
   * @param isTried whether a failure on the way gives NULL
   * @param usesKeys whether it comes from a source's keys that may start with their place
   * @param isRandom whether it draws random numbers, which depend on a row's place among the others
   */
  record Derivation(String digest, boolean isTried, boolean usesKeys, boolean isRandom) {}

  private final Map<ExprId, List<Expression>> definitions = new HashMap<>();
  private final Map<ExprId, Derivation> known = new HashMap<>();
  private final Set<ExprId> open = new HashSet<>();

  private final boolean isNullOnError;

  Derivations(LogicalPlan query, boolean isNullOnError) {
    this.isNullOnError = isNullOnError;
    query.foreach(
        node -> {
          define(node);
          return BoxedUnit.UNIT;
        });
  }

  Derivation of(Attribute column) {
    Derivation derivation = known.get(column.exprId());
    if (derivation != null) {
      return derivation;
    }
    List<Expression> parts = definitions.get(column.exprId());
    // An alias can keep the identity of the column that it names.
    if (parts == null || !open.add(column.exprId())) {
      return new Derivation(
          column.name().toLowerCase(Locale.ROOT),
          false,
          SampleNames.isMarked(column.metadata()),
          false);
    }
    derivation = parts.size() == 1 ? of(parts.get(0)) : joined("either", parts);
    known.put(column.exprId(), derivation);
    return derivation;
  }

  private void define(LogicalPlan node) {
    for (Expression each : Seqs.<Expression>list(node.expressions())) {
      if (each instanceof Alias alias) {
        add(alias.exprId(), alias.child());
      }
    }
    if (node instanceof Generate generate) {
      Seqs.<Attribute>list(generate.generatorOutput())
          .forEach(column -> add(column.exprId(), (Expression) generate.generator()));
    }
    if (node instanceof Union union) {
      // Its columns are its first child's.
      List<LogicalPlan> children = Seqs.list(union.children());
      for (LogicalPlan other : children.subList(1, children.size())) {
        for (int i = 0; i < union.output().size(); i++) {
          add(union.output().apply(i).exprId(), other.output().apply(i));
        }
      }
    }
  }

  private void add(ExprId column, Expression value) {
    definitions.computeIfAbsent(column, unused -> new ArrayList<>()).add(value);
  }

  private Derivation of(Expression expression) {
    if (expression instanceof Attribute column) {
      return of(column);
    }
    if (expression instanceof Alias || Calls.isTry(expression)) {
      Derivation inner = of(expression.children().head());
      return new Derivation(
          inner.digest(),
          inner.isTried() || Calls.isTry(expression),
          inner.usesKeys(),
          inner.isRandom());
    }
    List<Expression> parts = new ArrayList<>(Calls.hiddenParts(expression));
    boolean draws = expression instanceof ExpressionWithRandomSeed;
    // Each run draws another seed.
    if (!draws) {
      parts.addAll(Seqs.list(expression.children()));
    }
    Derivation whole = joined(name(expression), parts);
    return new Derivation(
        whole.digest(),
        whole.isTried() || (isNullOnError && expression instanceof GraphExpression),
        whole.usesKeys(),
        whole.isRandom() || draws);
  }

  private Derivation joined(String name, List<Expression> parts) {
    List<Derivation> all = parts.stream().map(part -> of(part)).toList();
    return new Derivation(
        DigestUtils.sha256Hex(name + all.stream().map(Derivation::digest).toList()),
        all.stream().anyMatch(Derivation::isTried),
        all.stream().anyMatch(Derivation::usesKeys),
        all.stream().anyMatch(Derivation::isRandom));
  }

  /** With what it holds beside its children. */
  private static String name(Expression expression) {
    if (expression instanceof Literal) {
      return expression.sql();
    }
    if (expression instanceof GetStructField field) {
      return "." + field.extractFieldName();
    }
    if (expression instanceof GetArrayStructFields fields) {
      return "." + fields.field().name();
    }
    if (expression instanceof UserDefinedExpression function) {
      return function.name();
    }
    if (expression instanceof ModelCall call) {
      return call.model().identity();
    }
    if (expression instanceof ImageCall && expression.productElement(0) instanceof Callee callee) {
      return callee.name() + Objects.toString(callee.source(), "");
    }
    return expression instanceof Cast
        ? expression.dataType().catalogString()
        : expression.prettyName();
  }
}
