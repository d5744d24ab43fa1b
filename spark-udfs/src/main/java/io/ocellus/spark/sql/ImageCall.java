package io.ocellus.spark.sql;

import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Parameter;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.image.ImageException;
import io.ocellus.spark.interop.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** A call of a function that is a step of a graph. */
public final class ImageCall extends GraphExpression {
  private final Callee callee;

  /** The optimizer may later turn a column into a bad constant, which fails only its rows. */
  private final boolean wasAnalysed;

  public ImageCall(Callee callee, scala.collection.Seq<Expression> arguments) {
    this(callee, arguments, false);
  }

  private ImageCall(
      Callee callee, scala.collection.Seq<Expression> arguments, boolean wasAnalysed) {
    super(callee, arguments.toList());
    this.wasAnalysed = wasAnalysed;
    this.callee = callee;
  }

  @Override
  public String prettyName() {
    return callee.name();
  }

  @Override
  public DataType dataType() {
    FunctionSpec.Body body = function().body();
    return body == null ? DataTypes.NullType : ColumnTypes.of(body.type().apply(this::word));
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    String problem = wasAnalysed ? null : problem();
    return problem == null
        ? TypeCheckResult.TypeCheckSuccess$.MODULE$
        : new TypeCheckResult.TypeCheckFailure(problem);
  }

  @Override
  protected Expression with(List<Expression> children) {
    ImageCall changed = new ImageCall(callee, Seqs.of(children), wasAnalysed || resolved());
    return changed.wasAnalysed ? ChainPacker.packIfGrown(this, changed) : changed;
  }

  FunctionSpec function() {
    return callee.function();
  }

  /** The same function, of arguments that need no check. */
  ImageCall over(List<Expression> others) {
    return new ImageCall(callee, Seqs.of(others), true);
  }

  /** A constant, or else a column of the argument's type. */
  static Expression alone(Expression argument, int position) {
    return argument.foldable()
        ? Chains.folded(argument)
        : new BoundReference(position, argument.dataType(), true);
  }

  /** Empty if the argument is no constant, which fails the analysis. */
  private String word(String parameter) {
    List<String> names = function().parameters().stream().map(Parameter::name).toList();
    Expression argument =
        ArgumentRules.withDefaults(function(), Seqs.list(children())).get(names.indexOf(parameter));
    return argument.foldable() ? String.valueOf(argument.eval(InternalRow.empty())) : "";
  }

  private @Nullable String problem() {
    List<Expression> given = Seqs.list(children());
    String problem = ArgumentRules.problem(function(), given);
    if (problem != null) {
      return problem;
    }
    try {
      // Only the constants matter here, and the other arguments have been checked by themselves.
      List<Expression> bare = new ArrayList<>();
      for (Expression argument : given) {
        bare.add(alone(argument, bare.size()));
      }
      GraphBuilder graph = new GraphBuilder();
      new Lowering(graph, new RowInputs(graph, Set.of()), 0).symbol(over(bare));
      graph.checkConstants();
      return null;
    } catch (IllegalArgumentException | ImageException e) {
      // An operator refuses constants that do not go together.
      return e.getMessage();
    }
  }
}
