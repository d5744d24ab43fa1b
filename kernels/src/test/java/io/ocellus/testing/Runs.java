package io.ocellus.testing;

import io.ocellus.codec.DecodeMode;
import io.ocellus.engine.Counter;
import io.ocellus.engine.DeviceChoice;
import io.ocellus.engine.Engine;
import io.ocellus.engine.EngineOptions;
import io.ocellus.engine.Row;
import io.ocellus.engine.Run;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Operator;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs pipelines for tests. */
public final class Runs {
  public static final List<DeviceChoice> DEVICES =
      List.of(DeviceChoice.JAVA, DeviceChoice.OPENCL_CPU);

  /** The budgets are small, so that ordinary tests also wait for memory. */
  public static final EngineOptions OPTIONS =
      new EngineOptions(DeviceChoice.OPENCL_CPU, 1 << 24, 2 << 20, 64 << 20, 4 << 20, List.of(), 0);

  /** The outputs of each row, and what the run counted. */
  public record Results(List<Object[]> rows, Map<Counter, Long> counts) {
    public Object first(int row) {
      return rows.get(row)[0];
    }

    public long count(Counter counter) {
      return counts.getOrDefault(counter, 0L);
    }
  }

  private Runs() {}

  /** One operator over an image in input 0 and numbers in the next inputs. */
  public static Pipeline of(Operator operator, int numbers, Reader reader) {
    PipelineBuilder builder = new PipelineBuilder();
    List<Integer> image = List.of(builder.add(new Node.Pixels(0)));
    builder.output(
        builder.add(
            new Node.Apply(operator, image, IntStream.rangeClosed(1, numbers).boxed().toList())),
        reader);
    return builder.build();
  }

  public static Pipeline decoding(DecodeMode mode) {
    PipelineBuilder builder = new PipelineBuilder();
    builder.output(builder.add(new Node.Decode(0, mode)), new Reader.Pixels());
    return builder.build();
  }

  public static List<Object[]> rowsOf(List<?> onlyInputs) {
    return onlyInputs.stream().map(input -> new Object[] {input}).toList();
  }

  public static Run<Object> start(
      DeviceChoice device, Pipeline pipeline, List<Object[]> rows, Counter.Sink counts) {
    return new Engine(OPTIONS.on(device))
        .run(pipeline, rows.stream().map(row -> new Row<Object>(row, 0, row)).iterator(), counts);
  }

  public static Results run(DeviceChoice device, Pipeline pipeline, List<Object[]> rows) {
    Results results = new Results(new ArrayList<>(), new EnumMap<>(Counter.class));
    try (Run<Object> run =
        start(
            device,
            pipeline,
            rows,
            (counter, amount) -> results.counts().merge(counter, amount, Long::sum))) {
      run.forEachRemaining(row -> results.rows().add(row.values()));
    }
    return results;
  }
}
