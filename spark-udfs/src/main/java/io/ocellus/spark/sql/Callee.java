package io.ocellus.spark.sql;

import io.ocellus.catalog.Catalog;
import io.ocellus.engine.OneOperator;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Parameter;
import io.ocellus.ops.user.UserKernel;
import io.ocellus.spark.cluster.Assignment;
import io.ocellus.spark.files.Stores;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.settings.Setting;
import io.ocellus.spark.sql.CatchFailure.OnFailure;
import io.ocellus.spark.web.WebOptions;
import io.ocellus.value.Type;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Names the function of an {@link ImageCall} on the executors: one of the catalog, or a user's
 * kernel, whose source travels with the plan.
 */
public record Callee(String name, @Nullable String source, int images, int numbers)
    implements Serializable {
  private static final int MOST_ARGUMENTS = 16;

  public static Callee of(String name) {
    return new Callee(name, null, 0, 0);
  }

  public static Callee kernel(String name, String source, int images, int numbers) {
    if (!name.matches("[a-z][a-z0-9_]*") || name.startsWith("img_") || name.startsWith("try_img")) {
      throw new IllegalArgumentException(
          "a kernel's name is '%s', but must be of small letters, digits and _, and not start with img_ or try_img"
              .formatted(name));
    }
    if (FunctionRegistry$.MODULE$
        .builtin()
        .listFunction()
        .exists(own -> own.funcName().equals(name))) {
      throw new IllegalArgumentException(
          "a kernel's name is '%s', which is that of one of Spark's own functions".formatted(name));
    }
    if (images < 1 || numbers < 0 || images > MOST_ARGUMENTS || numbers > MOST_ARGUMENTS) {
      throw new IllegalArgumentException(
          "%s must take 1 to %d images and 0 to %d numbers, not %d and %d"
              .formatted(name, MOST_ARGUMENTS, MOST_ARGUMENTS, images, numbers));
    }
    return new Callee(name, source, images, numbers);
  }

  public FunctionSpec function() {
    if (source == null) {
      return Catalog.named(name);
    }
    String text = source;
    List<String> imageNames = IntStream.range(0, images).mapToObj(i -> "image" + i).toList();
    List<String> numberNames = IntStream.range(0, numbers).mapToObj(i -> "number" + i).toList();
    Parameter[] parameters =
        Stream.concat(
                imageNames.stream().map(Parameter::image),
                numberNames.stream().map(Parameter::number))
            .toArray(Parameter[]::new);
    return FunctionSpec.of(Family.FILTERS, name, parameters)
        .summary("A user's OpenCL kernel.")
        .example(name + "(...)")
        .gives(
            Type.IMAGE,
            call ->
                call.apply(
                    new UserKernel(
                        name,
                        text,
                        new OneOperator(Assignment.ofTask(Setting.engineOptions(SQLConf.get())))),
                    imageNames.stream().map(call::image).toList(),
                    numberNames.toArray()));
  }

  /** A call with a wrong argument is an {@link ImageCall} that fails its analysis. */
  public Expression call(scala.collection.Seq<Expression> arguments) {
    FunctionSpec function = function();
    List<Expression> given =
        Seqs.<Expression>list(arguments).stream().map(Callee::constantIfNamed).toList();
    return function.body() == null && ArgumentRules.problem(function, given) == null
        ? rewritten(given)
        : new ImageCall(this, Seqs.of(given));
  }

  /** The functions that are no steps of a graph. */
  private Expression rewritten(List<Expression> given) {
    return switch (name) {
      case "try_img" -> CatchFailure.around(OnFailure.NULL, given.get(0));
      case "try_img_decode" ->
          CatchFailure.around(OnFailure.NULL, new ImageCall(of("img_decode"), Seqs.of(given)));
      case "img_error" -> CatchFailure.around(OnFailure.REASON, given.get(0));
      case "img_info" -> new HeaderInfo(given.get(0));
      case "img_read" ->
          new FileRead(
              new FileRead.FromStores(
                  new Stores(SparkSession.active().sessionState().newHadoopConf())),
              given.get(0));
      case "img_fetch" ->
          new FileRead(new FileRead.FromWeb(WebOptions.of(SQLConf.get())), given.get(0));
      default -> throw new IllegalStateException(name + " has no body");
    };
  }

  /** A name hides that a value is a constant, and PySpark 3 names every NumPy number. */
  private static Expression constantIfNamed(Expression argument) {
    Expression bare = unnamed(argument);
    return bare.foldable() ? bare : argument;
  }

  private static Expression unnamed(Expression expression) {
    return expression instanceof Alias alias
        ? unnamed(alias.child())
        : expression.mapChildren(Callee::unnamed);
  }
}
