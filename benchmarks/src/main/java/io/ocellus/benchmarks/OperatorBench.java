package io.ocellus.benchmarks;

import static java.util.Objects.requireNonNull;

import io.ocellus.catalog.Catalog;
import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.formats.ImageFiles;
import io.ocellus.engine.DeviceChoice;
import io.ocellus.engine.Engine;
import io.ocellus.engine.ResidentBatch;
import io.ocellus.function.FunctionSpec;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.schedule.HeapNeed;
import io.ocellus.spark.Ocellus;
import io.ocellus.spark.settings.Setting;
import io.ocellus.spark.sql.ColumnTypes;
import io.ocellus.spark.sql.RowProgram;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Times each function's kernels by their events, on pixels that are on the device. Bytes are those
 * of the inputs and the result, each counted once.
 */
record OperatorBench(SparkSession spark, Engine engine, PrintWriter out) {
  private static final long BATCH_PIXELS = 48_000_000;
  private static final int HOST_PASSES = 5;

  /** With no names, it times all functions. */
  void run(byte[] file, List<String> names) {
    SparkSession onHost = spark.newSession();
    Ocellus.register(onHost);
    onHost.conf().set(Setting.DEVICE.key(), DeviceChoice.JAVA.word());
    Dataset<Row> images =
        onHost
            .createDataFrame(List.of(RowFactory.create(file)), StructType.fromDDL("file binary"))
            .selectExpr(FunctionSpec.BENCHMARK_COLUMNS.toArray(String[]::new));
    var row = images.queryExecution().executedPlan().executeCollect()[0];
    Shape frame = ImageFiles.open(file).shape(DecodeMode.GRAY);
    for (String expression :
        Catalog.FUNCTIONS.stream()
            .filter(function -> names.isEmpty() || names.contains(function.name()))
            .flatMap(function -> function.benchmarks().stream())
            .toList()) {
      Project query = (Project) images.selectExpr(expression).queryExecution().analyzed();
      Expression chain = ((Expression) query.projectList().head()).children().head();
      RowProgram program =
          RowProgram.compile(
              List.of(
                  BindReferences.bindReference(
                      chain, package$.MODULE$.AttributeSeq(query.child().output()), false)),
              Set.of(),
              0);
      @Nullable Object[] inputs = program.read(row);
      @Nullable Object[] outputs = Engine.inJava(program.graph(), inputs);

      if (outputs[0] instanceof ImageException refused) {
        out.printf("%s: %s%n", expression, refused.getMessage());
        continue;
      }
      int copies = copies(program, inputs, frame);
      try (ResidentBatch batch =
          new ResidentBatch(engine, program.graph(), Collections.nCopies(copies, inputs))) {
        double nanos =
            batch
                    .time(DeviceBench.passesIn(DeviceBench.SECOND / 10, batch))
                    .kernels()
                    .values()
                    .stream()
                    .mapToDouble(Long::doubleValue)
                    .sum()
                / copies;
        if (nanos == 0) {
          out.printf(
              Locale.ROOT,
              "%s: %,.0f MP/s on the host%n",
              expression,
              frame.pixels() * 1e3 / nanosOnHost(program, inputs));
          continue;
        }
        // An operator that shrinks an image need not read all of it, so it gets no figure in bytes.
        boolean keepsSize =
            ColumnTypes.isImage(chain.dataType())
                && pixels((InternalRow) requireNonNull(outputs[0])) == frame.pixels();
        String bandwidth =
            keepsSize
                ? String.format(
                    Locale.ROOT,
                    ", %,.0f GB/s",
                    (HeapNeed.bytes(inputs) + bytes((InternalRow) requireNonNull(outputs[0])))
                        / nanos)
                : "";
        out.printf(
            Locale.ROOT, "%s: %,.0f MP/s%s%n", expression, frame.pixels() * 1e3 / nanos, bandwidth);
      }
    }
  }

  /** Fewer than usual where a function needs so much memory that they would not fit one batch. */
  private int copies(RowProgram program, @Nullable Object[] inputs, Shape frame) {
    try (ResidentBatch one =
        new ResidentBatch(engine, program.graph(), Collections.nCopies(1, inputs))) {
      return (int) Math.max(1, Math.min(BATCH_PIXELS / frame.pixels(), one.timesThatFit()));
    }
  }

  private static double nanosOnHost(RowProgram program, @Nullable Object[] inputs) {
    long best = Long.MAX_VALUE;
    for (int pass = 0; pass < HOST_PASSES; pass++) {
      long start = System.nanoTime();
      Engine.inJava(program.graph(), inputs);
      best = Math.min(best, System.nanoTime() - start);
    }
    return (double) best;
  }

  private static long pixels(InternalRow image) {
    return (long) image.getInt(1) * image.getInt(2);
  }

  private static long bytes(InternalRow image) {
    return image.getBinary(image.numFields() - 1).length;
  }
}
