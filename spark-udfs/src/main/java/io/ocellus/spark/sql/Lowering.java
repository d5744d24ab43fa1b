package io.ocellus.spark.sql;

import io.ocellus.codec.DecodeMode;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import io.ocellus.spark.sql.Term.Picture;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.types.DataTypes;

/** Turns chains into the nodes of one pipeline, and collects their inputs. */
final class Lowering {
  private final PipelineBuilder builder = new PipelineBuilder();
  private final List<Expression> inputs = new ArrayList<>();

  static RowProgram compile(List<Expression> chains) {
    Lowering lowering = new Lowering();
    List<RowProgram.Result> results = chains.stream().map(lowering::result).toList();
    return new RowProgram(lowering.builder.build(), List.copyOf(lowering.inputs), results);
  }

  Term term(Expression chain) {
    if (chain instanceof GetArrayItem item) {
      int index = (Integer) item.ordinal().eval(InternalRow.empty());
      return ((Term.Pictures) term(item.child())).element().apply(index);
    }
    if (chain instanceof GetStructField field) {
      return ((Term.Pictures) term(field.child())).element().apply(field.ordinal());
    }
    if (chain instanceof Caught caught) {
      Term inner = term(caught.child());
      return inner instanceof Term.Pictures array
          ? new Term.Pictures(array.count(), index -> recover(array.element().apply(index)))
          : inner instanceof Picture picture ? recover(picture) : inner;
    }
    return ((ImageCall) chain).lower(this);
  }

  /** An argument in an image's place. A file means its colour image, as in {@code cv2.imread}. */
  Picture picture(Expression argument) {
    if (Chains.givesImage(argument)) {
      return (Picture) term(argument);
    }
    int input = input(argument);
    boolean decoded = ColumnTypes.isImage(argument.dataType());
    return new Picture(
        add(decoded ? new Node.Pixels(input) : new Node.Decode(input, DecodeMode.COLOR)), input);
  }

  int input(Expression expression) {
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) == expression || inputs.get(i).semanticEquals(expression)) {
        return i;
      }
    }
    inputs.add(expression);
    return inputs.size() - 1;
  }

  int add(Node node) {
    return builder.add(node);
  }

  /** Throws if an operator's numbers are all constants, and would fail every row. */
  void checkConstants() {
    for (Node node : builder.build().nodes()) {
      if (node instanceof Node.Apply apply) {
        double[] numbers =
            apply.numbers().stream()
                .map(inputs::get)
                .filter(Expression::foldable)
                .map(constant -> RowInputs.number(constant.eval(InternalRow.empty())))
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .toArray();
        if (numbers.length == apply.numbers().size()) {
          apply.operator().check(numbers);
        }
      }
    }
  }

  private Picture recover(Picture picture) {
    return new Picture(add(new Node.Recover(picture.node())), picture.origin());
  }

  private RowProgram.Result result(Expression chain) {
    OnFailure onFailure = chain instanceof Caught caught ? caught.onFailure() : OnFailure.RAISE;
    Term term = term(chain instanceof Caught caught ? caught.child() : chain);
    Reader reader = term instanceof Term.Reading reading ? reading.reader() : new Reader.Pixels();
    List<Picture> pictures = pictures(term);
    List<Integer> outputs =
        pictures.stream()
            .map(
                picture ->
                    onFailure == OnFailure.REASON
                        ? builder.status(picture.node(), reader)
                        : builder.output(picture.node(), reader))
            .toList();
    return new RowProgram.Result(
        outputs,
        term instanceof Term.Pictures ? chain.dataType() : DataTypes.NullType,
        pictures.get(0).origin(),
        onFailure);
  }

  private static List<Picture> pictures(Term term) {
    if (term instanceof Term.Pictures array) {
      return array.all();
    }
    return List.of(term instanceof Term.Reading reading ? reading.picture() : (Picture) term);
  }
}
