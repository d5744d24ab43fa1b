package io.ocellus.spark.sql;

import io.ocellus.function.Symbol;
import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.BatchFunction.Worker;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.runtime.Device;
import io.ocellus.spark.model.PythonModel;
import io.ocellus.spark.model.ResultColumns;
import io.ocellus.value.Type;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A Python model, called with a tensor. */
public final class ModelCall extends GraphExpression {
  /**
   * From a tensor to the model's result.
   *
   * @param made null for a tensor that comes from Spark
   */
  record Node(PythonModel model, @Nullable ToTensor made) implements BatchFunction {
    @Override
    public Type takes() {
      return made == null ? StoredTensor.TYPE : Type.Pixels.TENSOR;
    }

    @Override
    public Type gives() {
      return Type.CALLERS;
    }

    @Override
    public Worker start(@Nullable Device card) {
      return model.start(made, card);
    }
  }

  private final PythonModel model;

  public ModelCall(PythonModel model, Expression tensor) {
    super(model, tensor);
    this.model = model;
  }

  public PythonModel model() {
    return model;
  }

  @Override
  public String prettyName() {
    return model.name();
  }

  @Override
  public DataType dataType() {
    return model.returns();
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    DataType given = child().dataType();
    Optional<String> problem =
        StoredTensor.isTensor(given)
            ? ResultColumns.unknownPart(dataType())
                .map(
                    part ->
                        "a model cannot return %s; return numbers, booleans, strings or binary, alone or in arrays, maps and structs"
                            .formatted(part.sql()))
            : Optional.of(
                "a model takes a tensor, as img_to_tensor makes it, but is given "
                    + (ColumnTypes.isImage(given) ? "an image" : given.sql()));
    return problem
        .<TypeCheckResult>map(TypeCheckResult.TypeCheckFailure::new)
        .orElse(TypeCheckResult.TypeCheckSuccess$.MODULE$);
  }

  /** A tensor that is made for the model stays where its image is. */
  Symbol lower(GraphBuilder graph, Lowering scope) {
    boolean isTried = Calls.isTry(child());
    Expression tensor = isTried ? child().children().head() : child();
    Symbol made = scope.isInput(tensor) ? null : (isTried ? scope.inCatch() : scope).symbol(tensor);
    if (made instanceof Symbol.Reading reading && reading.operator() instanceof ToTensor form) {
      int held = graph.apply(form.held(), reading.picture().node());
      int origin = reading.picture().origin();
      return new Symbol.Computed(
          graph.ask(new Node(model, form), isTried ? graph.recovered(held) : held),
          isTried ? graph.constant(null) : origin);
    }
    int stored = graph.call(StoredTensor.INSTANCE, scope.value(child()));
    return new Symbol.Value(graph.ask(new Node(model, null), stored));
  }
}
