package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Chains;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;

/**
 * Takes the chains out of expressions, and puts them into batch nodes below. All go into one node,
 * except that a chain with an input that is computed from pixels goes into the next.
 */
final class Lifter {
  private record Lifted(Expression chain, Attribute value, Attribute failure, int level) {}

  private static final Expression ALWAYS = Literal.TrueLiteral();

  private final List<Lifted> lifted = new ArrayList<>();

  /** Whether the expression holds a chain that a batch can compute. */
  static boolean applies(Expression expression) {
    return expression.exists(Lifter::isLiftable);
  }

  Expression lift(Expression expression) {
    return lift(expression, ALWAYS);
  }

  /** Whether the chains so far may be evaluated on more rows than the query would give them. */
  boolean isDeterministic() {
    return lifted.stream().allMatch(each -> each.chain().deterministic());
  }

  /** The batch nodes over a child. They pass on only the attributes that are needed above them. */
  LogicalPlan below(AttributeSet needed, LogicalPlan child) {
    return stack(lifted.stream().mapToInt(Lifted::level).max().orElse(0), needed, child);
  }

  /** A lambda's variables do not exist in the rows that a batch sees. */
  private static boolean isLiftable(Expression expression) {
    return Chains.isChain(expression) && !usesLambda(expression);
  }

  private static boolean usesLambda(Expression expression) {
    return usesLambda(expression, Set.of());
  }

  /** The variables of a lambda that lies wholly inside the expression do not count. */
  private static boolean usesLambda(Expression expression, Set<ExprId> bound) {
    if (expression instanceof NamedLambdaVariable variable) {
      return !bound.contains(variable.exprId());
    }
    Set<ExprId> inside = new HashSet<>(bound);
    if (expression instanceof LambdaFunction lambda) {
      Seqs.<NamedExpression>list(lambda.arguments())
          .forEach(variable -> inside.add(variable.exprId()));
    }
    return expression.children().exists(child -> usesLambda(child, inside));
  }

  /**
   * The guard is true on the rows where the expression is evaluated; on others, inputs are NULL.
   */
  private Expression lift(Expression expression, Expression guard) {
    if (isLiftable(expression)) {
      Lifted found = add(Chains.mapInputs(expression, input -> guarded(lift(input, guard), guard)));
      return new Checked(found.value(), found.failure());
    }
    if (!(expression instanceof If || expression instanceof CaseWhen)) {
      return expression.mapChildren(child -> lift(child, guard));
    }
    // The children are pairs of a condition and its value, and then perhaps the last value.
    List<Expression> children = Seqs.list(expression.children());
    Expression reached = guard;
    for (int i = 0; i < children.size(); i += 2) {
      Expression condition = children.get(i);
      children.set(i, lift(condition, reached));
      if (i + 1 < children.size()) {
        Expression holds = new EqualNullSafe(condition, ALWAYS);
        children.set(i + 1, lift(children.get(i + 1), narrowed(reached, holds)));
        reached = narrowed(reached, new Not(holds));
      }
    }
    return expression.withNewChildren(Seqs.of(children));
  }

  /** A guard only saves work, so a condition that cannot be evaluated twice is left out. */
  private static Expression narrowed(Expression guard, Expression condition) {
    if (!condition.deterministic() || condition.exists(Chains::isChain) || usesLambda(condition)) {
      return guard;
    }
    return guard.equals(ALWAYS) ? condition : new And(guard, condition);
  }

  static Expression guarded(Expression input, Expression guard) {
    return guard.equals(ALWAYS) ? input : new If(guard, input, new Literal(null, input.dataType()));
  }

  private Lifted add(Expression chain) {
    int level = 1;
    for (Lifted earlier : lifted) {
      if (earlier.chain().semanticEquals(chain)) {
        return earlier;
      }
      if (chain.references().contains(earlier.value())) {
        level = Math.max(level, earlier.level() + 1);
      }
    }
    Lifted added =
        new Lifted(
            chain,
            attribute("value", chain.dataType()),
            attribute("failure", DataTypes.BinaryType),
            level);
    lifted.add(added);
    return added;
  }

  private LogicalPlan stack(int level, AttributeSet needed, LogicalPlan child) {
    if (level == 0) {
      // The scan reads only the columns that a Project over it names.
      return new Project(Seqs.<NamedExpression>of(among(child, needed)), child);
    }
    List<Lifted> here = lifted.stream().filter(each -> each.level() == level).toList();
    scala.collection.immutable.List<Expression> chains =
        Seqs.of(here.stream().map(Lifted::chain).toList());
    LogicalPlan input = stack(level - 1, needed.$plus$plus(AttributeSet.apply(chains)), child);
    return new ImageBatch(
        Seqs.of(among(input, needed)),
        chains,
        Seqs.of(
            here.stream().flatMap(each -> List.of(each.value(), each.failure()).stream()).toList()),
        input);
  }

  private static List<Attribute> among(LogicalPlan plan, AttributeSet needed) {
    return Seqs.<Attribute>list(plan.output()).stream().filter(needed::contains).toList();
  }

  private static Attribute attribute(String name, DataType type) {
    return new AttributeReference(
        name, type, true, Metadata.empty(), NamedExpression.newExprId(), Seqs.of(List.of()));
  }
}
