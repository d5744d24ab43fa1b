package io.ocellus.spark.sql;

import io.ocellus.codec.DecodeMode;
import io.ocellus.image.Depth;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Operator;
import io.ocellus.spark.sql.Term.Picture;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.types.DataTypes;

/** One call's checked arguments, by name, and the means to turn them into nodes. */
record Arguments(ImageFunction function, List<Expression> given, Lowering lowering) {
  Picture image() {
    return image("img");
  }

  Picture image(String name) {
    return lowering.picture(argument(name));
  }

  /** The image, checked in the name of a function that is made of other functions' operators. */
  Picture checkedImage(boolean needsOneChannel, Depth... depths) {
    Picture image = image();
    return new Picture(
        lowering.add(
            new Node.Checked(image.node(), function.name(), List.of(depths), needsOneChannel)),
        image.origin());
  }

  List<Picture> images(String name) {
    return repeated(name).map(lowering::picture).toList();
  }

  List<Integer> integers(String name) {
    return repeated(name)
        .map(each -> ((Number) each.eval(InternalRow.empty())).intValue())
        .toList();
  }

  List<Double> doubles(String name) {
    return Parameter.doubles(argument(name).dataType(), constant(name));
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

  Picture apply(Operator operator, Picture image, Object... numbers) {
    return apply(operator, List.of(image), numbers);
  }

  /** Each of the operator's numbers is the name of an argument, or a value. */
  Picture apply(Operator operator, List<Picture> images, Object... numbers) {
    List<Integer> inputs =
        Arrays.stream(numbers)
            .map(
                number ->
                    lowering.input(
                        number instanceof String name
                            ? argument(name)
                            : Literal$.MODULE$.apply(number)))
            .toList();
    return new Picture(
        lowering.add(new Node.Apply(operator, images.stream().map(Picture::node).toList(), inputs)),
        images.get(0).origin());
  }

  /** Over the elements of an array, whose length a stored column leaves open until each row. */
  Picture applyToAll(Operator operator, String name) {
    Expression array = argument(name);
    if (Chains.isChain(array)) {
      return apply(operator, ((Term.Pictures) lowering.term(array)).all());
    }
    int input = lowering.input(array);
    return new Picture(lowering.add(new Node.ApplyToAll(operator, input)), input);
  }

  /** The first image, and then each made from the one before and its own index. */
  Term.Pictures series(Picture first, int count, BiFunction<Picture, Integer, Picture> next) {
    return new Term.Pictures(
        count,
        index -> {
          Picture element = first;
          for (int i = 1; i <= index; i++) {
            element = next.apply(element, i);
          }
          return element;
        });
  }

  private Object constant(String name) {
    return argument(name).eval(InternalRow.empty());
  }

  private Stream<Expression> repeated(String name) {
    return given.stream().skip(position(name));
  }

  private Expression argument(String name) {
    return function.argument(given, position(name));
  }

  private int position(String name) {
    return function.parameters().stream().map(Parameter::name).toList().indexOf(name);
  }
}
