package io.ocellus.spark.sql;

import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A function's parameter.
 *
 * @param expected what an argument must be, in words for errors and the manual
 * @param fallback its value when the argument is left out; null if it is required
 * @param repeats whether any further arguments are of this kind too
 */
public record Parameter(
    String name,
    String expected,
    Predicate<Expression> accepts,
    @Nullable Literal fallback,
    boolean repeats) {

  static Parameter image() {
    return image("img");
  }

  static Parameter image(String name) {
    return ofType(
        name,
        "an image, or a file's bytes",
        type -> ColumnTypes.isImage(type) || ColumnTypes.isFile(type));
  }

  static Parameter file() {
    return ofType("bytes", "a file's bytes, as BINARY or STRUCT<bytes, path>", ColumnTypes::isFile);
  }

  static Parameter number(String name) {
    return ofType(
        name, "a number", type -> type instanceof NumericType || type.equals(DataTypes.NullType));
  }

  static Parameter pyramid() {
    return ofType(
        "pyramid",
        "an array of images",
        type -> type.equals(DataTypes.NullType) || ColumnTypes.isImages(type));
  }

  /** It may be a column, whose values are then checked row by row. */
  static Parameter whole(String name, int least, int most) {
    Predicate<Expression> isNumber = number(name).accepts();
    return new Parameter(
        name,
        "a whole number from %d to %d".formatted(least, most),
        isNumber.and(
            argument -> {
              Double value =
                  argument.foldable() ? RowInputs.number(argument.eval(InternalRow.empty())) : null;
              return value == null
                  || (value == Math.rint(value) && value >= least && value <= most);
            }),
        null,
        false);
  }

  static Parameter side(String name, int least) {
    return whole(name, least, Shape.LONGEST_SIDE);
  }

  static Parameter odd(String name, int most) {
    return integer(
        name, "an odd number from 1 to " + most, value -> value % 2 == 1 && value <= most);
  }

  static Parameter oddOrZero(String name, int most) {
    return integer(
        name,
        "0, or an odd number up to " + most,
        value -> value == 0 || (value % 2 == 1 && value <= most));
  }

  static Parameter numbers(String name) {
    return constant(
        name,
        "a number, or an array of one for each channel",
        (type, value) -> !doubles(type, value).isEmpty());
  }

  /** Empty unless the value is a number or an array of only numbers. */
  static List<Double> doubles(DataType type, @Nullable Object value) {
    Object[] items =
        type instanceof ArrayType array && value instanceof ArrayData data
            ? data.toObjectArray(array.elementType())
            : new Object[] {value};
    List<Double> numbers =
        Arrays.stream(items).map(item -> RowInputs.number(item)).filter(Objects::nonNull).toList();
    return numbers.size() == items.length ? numbers : List.of();
  }

  Parameter orMore() {
    return new Parameter(name, expected, accepts, fallback, true);
  }

  static Parameter text(String name) {
    return ofType(
        name, "a string", type -> type instanceof StringType || type.equals(DataTypes.NullType));
  }

  static Parameter any(String name) {
    return ofType(
        name, "an expression over image functions, an image, or a file's bytes", type -> true);
  }

  static Parameter word(String name, String... words) {
    String expected = Require.choices(Arrays.stream(words).map(word -> "'" + word + "'").toList());
    return constant(
        name,
        expected,
        (type, value) ->
            value instanceof UTF8String
                && Arrays.stream(words).anyMatch(value.toString()::equalsIgnoreCase));
  }

  static Parameter oneOf(String name, Integer... allowed) {
    return integer(
        name,
        Require.choices(List.of(allowed)),
        value -> Arrays.stream(allowed).anyMatch(each -> each.longValue() == value));
  }

  static Parameter range(String name, int least, int most) {
    return integer(
        name,
        "a whole number from %d to %d".formatted(least, most),
        value -> value >= least && value <= most);
  }

  static Parameter flag(String name) {
    return constant(name, "true or false", (type, value) -> value instanceof Boolean);
  }

  Parameter or(@Nullable Object value) {
    return new Parameter(name, expected, accepts, Literal$.MODULE$.apply(value), repeats);
  }

  /** As it stands in a signature. */
  public String declaration() {
    return fallback == null ? name + (repeats ? ", ..." : "") : name + "=" + fallback.sql();
  }

  private static Parameter ofType(String name, String expected, Predicate<DataType> accepts) {
    return new Parameter(
        name, expected, argument -> accepts.test(argument.dataType()), null, false);
  }

  private static Parameter integer(String name, String expected, LongPredicate accepts) {
    return constant(
        name,
        expected,
        (type, value) ->
            type instanceof IntegralType
                && value instanceof Number number
                && accepts.test(number.longValue()));
  }

  private static Parameter constant(
      String name, String expected, BiPredicate<DataType, @Nullable Object> accepts) {
    return new Parameter(
        name,
        "a constant: " + expected,
        argument ->
            argument.foldable()
                && accepts.test(argument.dataType(), argument.eval(InternalRow.empty())),
        null,
        false);
  }
}
