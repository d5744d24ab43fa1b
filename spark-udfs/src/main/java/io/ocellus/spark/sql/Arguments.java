package io.ocellus.spark.sql;

import io.ocellus.codec.DecodeMode;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Operator;
import io.ocellus.spark.sql.Term.Picture;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/** One call's checked arguments, by name, and the means to turn them into nodes. */
record Arguments(ImageFunction function, List<Expression> given, Lowering lowering) {
  Picture image() {
    return lowering.picture(argument("img"));
  }

  String word(String name) {
    return constant(name).toString().toLowerCase(Locale.ROOT);
  }

  <E extends Enum<E>> E choice(String name, Class<E> choices) {
    return Enum.valueOf(choices, word(name).toUpperCase(Locale.ROOT));
  }

  int integer(String name) {
    return ((Number) constant(name)).intValue();
  }

  boolean flag(String name) {
    return (Boolean) constant(name);
  }

  Picture decode(DecodeMode mode) {
    int file = lowering.input(argument("bytes"));
    Expression origin = argument("origin");
    return new Picture(
        lowering.add(new Node.Decode(file, mode)),
        origin.dataType().equals(DataTypes.NullType) ? file : lowering.input(origin));
  }

  /** The operator's numbers are the arguments of these names. */
  Picture apply(Operator operator, Picture image, String... numbers) {
    List<Integer> inputs =
        Arrays.stream(numbers).map(name -> lowering.input(argument(name))).toList();
    return new Picture(
        lowering.add(new Node.Apply(operator, List.of(image.node()), inputs)), image.origin());
  }

  /** The image, and then the operator applied to each element before. */
  Term.Pictures series(Operator operator, Picture first, int count) {
    return new Term.Pictures(
        count,
        index -> {
          Picture element = first;
          for (int i = 0; i < index; i++) {
            element = apply(operator, element);
          }
          return element;
        });
  }

  private Object constant(String name) {
    return argument(name).eval(InternalRow.empty());
  }

  private Expression argument(String name) {
    return function.argument(
        given, function.parameters().stream().map(Parameter::name).toList().indexOf(name));
  }
}
