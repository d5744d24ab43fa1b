package io.ocellus.spark.plan;

import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.Caught;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;

/**
 * Puts off a column that only {@code try_img} and {@code img_error} use until they use it. Its
 * failures are then caught, and it is not computed for rows that are dropped on the way.
 */
final class Deferral {
  /** Each gives some of its child's rows, with all of their columns. */
  private static final List<Class<?>> CARRIERS =
      List.of(
          Filter.class,
          Sample.class,
          Sort.class,
          Window.class,
          LocalLimit.class,
          GlobalLimit.class,
          Offset.class,
          RepartitionOperation.class);

  private final Map<ExprId, Expression> deferred = new HashMap<>();

  private Deferral() {}

  static LogicalPlan intoCatches(LogicalPlan plan) {
    if (!(plan instanceof Project || plan instanceof Aggregate)) {
      return plan;
    }
    Set<ExprId> caught = new HashSet<>();
    Set<ExprId> bare = new HashSet<>();
    Seqs.<Expression>list(plan.expressions()).forEach(each -> sortUses(each, caught, bare));
    caught.removeAll(bare);
    Deferral deferral = new Deferral();
    LogicalPlan rest = plan.mapChildren(child -> deferral.without(child, caught));
    return deferral.deferred.isEmpty() ? plan : rest.mapExpressions(deferral::inlined);
  }

  private static void sortUses(Expression expression, Set<ExprId> caught, Set<ExprId> bare) {
    if (expression instanceof Caught) {
      caught.addAll(uses(List.of(expression)));
    } else if (expression.children().isEmpty()) {
      bare.addAll(uses(List.of(expression)));
    } else {
      Seqs.<Expression>list(expression.children()).forEach(each -> sortUses(each, caught, bare));
    }
  }

  /** Gives, in place of each of these columns that it defers, what that column is made from. */
  private LogicalPlan without(LogicalPlan plan, Set<ExprId> columns) {
    if (columns.isEmpty()) {
      return plan;
    }
    if (plan instanceof Project project) {
      return projectWithout(project, columns);
    }
    if (CARRIERS.stream().noneMatch(kind -> kind.isInstance(plan))) {
      return plan;
    }
    Set<ExprId> unused = new HashSet<>(columns);
    unused.removeAll(uses(Seqs.list(plan.expressions())));
    return plan.mapChildren(child -> without(child, unused));
  }

  private LogicalPlan projectWithout(Project project, Set<ExprId> columns) {
    List<NamedExpression> all = Seqs.list(project.projectList());
    List<Expression> movable = new ArrayList<>();
    List<Expression> fixed = new ArrayList<>();
    for (NamedExpression column : all) {
      Expression value = (Expression) column;
      (columns.contains(column.exprId()) && value.deterministic() ? movable : fixed).add(value);
    }
    Set<ExprId> inputs = uses(movable);
    inputs.removeAll(uses(fixed));
    LogicalPlan child = without(project.child(), inputs);

    Map<ExprId, NamedExpression> left = new LinkedHashMap<>();
    for (NamedExpression column : all) {
      Expression value =
          inlined(column instanceof Alias alias ? alias.child() : (Expression) column);
      if (movable.contains((Expression) column) && Lifter.applies(value)) {
        deferred.put(column.exprId(), value);
        attributes(value).forEach(input -> left.putIfAbsent(input.exprId(), input));
      } else {
        left.put(column.exprId(), column);
      }
    }
    return deferred.isEmpty() ? project : new Project(Seqs.of(List.copyOf(left.values())), child);
  }

  private Expression inlined(Expression expression) {
    return expression instanceof Attribute attribute
        ? deferred.getOrDefault(attribute.exprId(), attribute)
        : expression.mapChildren(this::inlined);
  }

  private static Set<ExprId> uses(List<Expression> expressions) {
    return new HashSet<>(
        expressions.stream().flatMap(Deferral::attributes).map(Attribute::exprId).toList());
  }

  private static Stream<Attribute> attributes(Expression expression) {
    return Seqs.<Attribute>list(expression.references().toSeq()).stream();
  }
}
