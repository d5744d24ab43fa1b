package io.ocellus.spark.sql;

import static java.util.Objects.requireNonNull;

import io.ocellus.codec.DecodeMode;
import io.ocellus.function.Symbol;
import io.ocellus.function.Symbol.Picture;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.graph.Load;
import io.ocellus.ops.decode.Decode;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.sql.CatchFailure.OnFailure;
import io.ocellus.spark.sql.SparkFunction.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns expressions into the nodes of one graph. A part with no image function in it is an input,
 * and any other expression of Spark's runs on the host, between the stages.
 */
final class Lowering {
  /** What a variable stands for. Only under a {@link NullOnError} do the two differ. */
  private record Meaning(Symbol bare, Symbol inCatch) {}

  private final GraphBuilder graph;
  private final RowInputs inputs;
  private final int partition;
  private final Results results;
  private final Map<ExprId, Meaning> variables;

  /** Not null where an image's failure is to become NULL as soon as Spark would see it. */
  private final @Nullable NullCount nulls;

  private final IdentityHashMap<Expression, Symbol> symbols = new IdentityHashMap<>();

  Lowering(GraphBuilder graph, RowInputs inputs, int partition) {
    this(graph, inputs, partition, new Results(graph, 0), new HashMap<>(), null);
  }

  private Lowering(
      GraphBuilder graph,
      RowInputs inputs,
      int partition,
      Results results,
      Map<ExprId, Meaning> variables,
      @Nullable NullCount nulls) {
    this.graph = graph;
    this.inputs = inputs;
    this.partition = partition;
    this.results = results;
    this.variables = variables;
    this.nulls = nulls;
  }

  /** The node that gives what Spark would. */
  int value(Expression expression) {
    int value = results.value(symbol(expression), expression.dataType());
    return isInput(expression) ? value : nulled(value);
  }

  Symbol symbol(Expression expression) {
    Symbol symbol = symbols.get(expression);
    if (symbol == null) {
      symbol = Calls.isCatch(expression) ? inCatch().lower(expression) : lower(expression);
      symbols.put(expression, symbol);
    }
    return symbol;
  }

  /** An expression that stands for a symbol which the graph has already. */
  Expression variable(Symbol symbol, DataType type) {
    return variable(new Meaning(symbol, symbol), type);
  }

  private Expression variable(Meaning meaning, DataType type) {
    ExprId id = NamedExpression.newExprId();
    variables.put(id, meaning);
    return new NamedLambdaVariable("known", type, true, id, new AtomicReference<>());
  }

  /** For what stands inside {@code try_img} or {@code img_error}. */
  Lowering inCatch() {
    return with(null);
  }

  private Lowering with(@Nullable NullCount count) {
    return Objects.equals(count, nulls)
        ? this
        : new Lowering(graph, inputs, partition, results, variables, count);
  }

  private int nulled(int node) {
    return nulls == null ? node : graph.call(nulls, node);
  }

  private Symbol lower(Expression expression) {
    if (expression instanceof Literal literal && !(literal.value() instanceof byte[])) {
      return new Symbol.Value(graph.constant(literal.value()));
    }
    if (isInput(expression)) {
      return new Symbol.Value(inputs.value(expression));
    }
    if (expression instanceof NamedLambdaVariable variable) {
      Meaning meaning = requireNonNull(variables.get(variable.exprId()));
      return nulls == null ? meaning.inCatch() : meaning.bare();
    }
    if (expression instanceof NullOnError lenient) {
      return new Symbol.Value(with(lenient.count()).value(lenient.child()));
    }
    if (expression instanceof PackedChain chain) {
      return part(chain.unpacked(Seqs.list(chain.children()), this::step));
    }
    if (expression instanceof ImageCall call) {
      return new CallLowering(graph, this)
          .call(
              call.function(),
              ArgumentRules.withDefaults(call.function(), Seqs.list(call.children())));
    }
    if (expression instanceof FileRead read) {
      return new Symbol.Value(graph.ask(read.source(), value(read.path())));
    }
    if (expression instanceof ModelCall call) {
      return call.lower(graph, this);
    }
    if (Chains.asIf(expression) instanceof If choice) {
      return new Symbol.Value(
          graph.choose(
              value(choice.predicate()), value(choice.trueValue()), value(choice.falseValue())));
    }
    if (Chains.isLoop(expression)) {
      return new Symbol.Value(loop(expression));
    }
    Symbol special =
        expression.children().isEmpty()
            ? null
            : withoutPixels(expression, expression.children().head());
    return special != null ? special : new Symbol.Value(onHost(expression));
  }

  private Expression step(Expression step) {
    return variable(new Meaning(part(step), inCatch().part(step)), step.dataType());
  }

  /** A step of a packed chain, whose image stays on the device even if a condition chooses it. */
  private Symbol part(Expression step) {
    return ColumnTypes.isImage(step.dataType()) ? picture(step) : symbol(step);
  }

  /** Null unless the expression can leave its child's images where they are. */
  private @Nullable Symbol withoutPixels(Expression expression, Expression child) {
    if (expression instanceof Alias) {
      return symbol(child);
    }
    if (expression instanceof GetArrayItem item
        && item.ordinal() instanceof Literal literal
        && literal.value() instanceof Integer index
        && symbol(child) instanceof Symbol.Tuple array) {
      return index >= 0 && index < array.items().size() ? array.items().get(index) : null;
    }
    if (expression instanceof ElementAt item
        && item.right() instanceof Literal literal
        && literal.value() instanceof Integer place
        && symbol(child) instanceof Symbol.Tuple array) {
      int index = place > 0 ? place - 1 : array.items().size() + place;
      return index >= 0 && index < array.items().size() ? array.items().get(index) : null;
    }
    if (expression instanceof GetStructField field
        && symbol(child) instanceof Symbol.Tuple struct) {
      return struct.items().get(field.ordinal());
    }
    if (expression instanceof GetStructField field
        && field.ordinal() != ImageStructs.DATA
        && symbol(child) instanceof Picture image) {
      return over(
          expression,
          child.dataType(),
          graph.call(Conversion.HEADER, graph.shape(image.node()), image.origin()));
    }
    if (expression instanceof CatchFailure caught && caught.onFailure() == OnFailure.NULL) {
      return recovered(symbol(child));
    }
    boolean needsNoValue =
        expression instanceof CatchFailure
            || expression instanceof IsNull
            || expression instanceof IsNotNull;
    return needsNoValue && !(symbol(child) instanceof Symbol.Value)
        ? over(expression, DataTypes.BooleanType, results.presence(symbol(child)))
        : null;
  }

  private Symbol over(Expression expression, DataType childType, int child) {
    return new Symbol.Value(
        graph.call(
            new SparkFunction(expression.mapChildren(old -> new Operand(0, childType))),
            nulled(child)));
  }

  private @Nullable Symbol recovered(Symbol symbol) {
    if (symbol instanceof Symbol.Tuple tuple
        && tuple.items().stream().allMatch(Picture.class::isInstance)) {
      return new Symbol.Tuple(
          tuple.items().stream().map(item -> requireNonNull(recovered(item))).toList());
    }
    return symbol instanceof Picture image
        ? new Picture(
            graph.recovered(image.node()), graph.call(Conversion.RECOVERED, image.origin()))
        : null;
  }

  /** An argument in an image's place. A file means its colour image, as in {@code cv2.imread}. */
  Picture picture(Expression argument) {
    if (!ColumnTypes.isImage(argument.dataType())) {
      return decoded(argument, DecodeMode.COLOR);
    }
    if (!isInput(argument) && Chains.asIf(argument) instanceof If choice) {
      return chosen(
          value(choice.predicate()), picture(choice.trueValue()), picture(choice.falseValue()));
    }
    if (!isInput(argument) && argument instanceof Coalesce) {
      return Seqs.<Expression>list(argument.children()).stream()
          .map(this::picture)
          .reduce((first, next) -> chosen(nulled(results.presence(first)), first, next))
          .orElseThrow();
    }
    if (!isInput(argument) && symbol(argument) instanceof Picture picture) {
      return picture;
    }
    Symbol.Stored image = stored(argument);
    return new Picture(graph.image(new Load(), image.node()), image.origin());
  }

  Picture decoded(Expression argument, DecodeMode mode) {
    Symbol.Stored file = stored(argument);
    return new Picture(Decode.of(graph, file.node(), mode), file.origin());
  }

  Symbol.Stored stored(Expression argument) {

    if (argument.dataType() instanceof StructType || argument.dataType() instanceof ArrayType) {
      return isInput(argument)
          ? inputs.pixels(argument)
          : new Symbol.Stored(
              graph.call(Conversion.PIXELS, value(argument)),
              graph.call(Conversion.ORIGIN, value(argument)));
    }
    // A read fails with its call, so that one decode serves those in a catch and those outside.
    return argument instanceof FileRead read
        ? new Symbol.Stored(
            results.value(symbol(read), read.dataType()), read.origin(graph, value(read.path())))
        : new Symbol.Stored(value(argument), graph.constant(null));
  }

  private Picture chosen(int condition, Picture then, Picture otherwise) {
    return new Picture(
        graph.choose(condition, then.node(), otherwise.node()),
        graph.choose(condition, then.origin(), otherwise.origin()));
  }

  private int loop(Expression loop) {
    Expression array = loop.children().head();
    DataType type = ((ArrayType) array.dataType()).elementType();
    int items = mapped(symbol(array), type, (LambdaFunction) loop.children().last());
    return loop instanceof ArrayFilter
        ? graph.call(new Conversion.Selection(type), value(array), items)
        : items;
  }

  private int mapped(Symbol array, DataType type, LambdaFunction lambda) {
    if (array instanceof Symbol.Tuple tuple) {
      IntStream items =
          IntStream.range(0, tuple.items().size())
              .map(i -> inside(lambda, results, tuple.items().get(i), graph.constant(i)));
      return graph.call(
          Conversion.ITEMS,
          IntStream.concat(IntStream.of(results.presence(tuple)), items).toArray());
    }
    Symbol.Sequence sequence =
        array instanceof Symbol.Sequence known
            ? known
            : new Symbol.Sequence(
                graph.call(
                    new Conversion.Elements(type),
                    results.value(array, DataTypes.createArrayType(type))),
                graph.constant(null),
                Symbol.Value::new);
    int element = graph.element(sequence.list(), results.depth());
    Results inner = new Results(graph, results.depth() + 1);
    return results.items(
        sequence,
        element,
        inside(lambda, inner, sequence.item().apply(element), graph.index(element)));
  }

  private int inside(LambdaFunction lambda, Results inner, Symbol element, int index) {
    Map<ExprId, Meaning> bound = new HashMap<>(variables);
    List<ExprId> names = Lambdas.variables(lambda);
    for (int i = 0; i < names.size(); i++) {
      Symbol symbol = i == 0 ? element : new Symbol.Value(index);
      bound.put(names.get(i), new Meaning(symbol, symbol));
    }
    return new Lowering(graph, inputs, partition, inner, bound, nulls).value(lambda.function());
  }

  private int onHost(Expression expression) {
    List<Integer> operands = new ArrayList<>();
    Expression function = expression.mapChildren(child -> operand(child, Set.of(), operands));
    if (!function.deterministic()) {
      RowProgram.initialize(function, partition);
      // So that rows do not share its value.
      operands.add(inputs.value(Literal.TrueLiteral()));
    }
    return graph.call(
        new SparkFunction(function), operands.stream().mapToInt(Integer::intValue).toArray());
  }

  /** What uses the variable of a lambda that Spark runs stays in that lambda. */
  private Expression operand(Expression part, Set<ExprId> bound, List<Integer> operands) {
    if (part instanceof LambdaFunction || Lambdas.usesAny(part, bound)) {
      Set<ExprId> inside = Lambdas.boundIn(part, bound);
      Lowering scope = Calls.isCatch(part) ? inCatch() : this;
      Expression kept = part.mapChildren(child -> scope.operand(child, inside, operands));
      return nulls != null && part instanceof GraphExpression ? new NullOnError(nulls, kept) : kept;
    }
    if (part.foldable()) {
      return part;
    }
    operands.add(value(part));
    return new Operand(operands.size() - 1, part.dataType());
  }

  boolean isInput(Expression expression) {
    return !Chains.hasCall(expression) && !Lambdas.usesAny(expression, variables.keySet());
  }
}
