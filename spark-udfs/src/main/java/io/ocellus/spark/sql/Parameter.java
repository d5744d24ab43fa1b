package io.ocellus.spark.sql;

import io.ocellus.image.Require;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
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
 */
public record Parameter(
    String name, String expected, Predicate<Expression> accepts, @Nullable Literal fallback) {

  static Parameter image() {
    return ofType(
        "img",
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
    return new Parameter(name, expected, accepts, Literal$.MODULE$.apply(value));
  }

  /** As it stands in a signature. */
  public String declaration() {
    return fallback == null ? name : name + "=" + fallback.sql();
  }

  private static Parameter ofType(String name, String expected, Predicate<DataType> accepts) {
    return new Parameter(name, expected, argument -> accepts.test(argument.dataType()), null);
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
        null);
  }
}
