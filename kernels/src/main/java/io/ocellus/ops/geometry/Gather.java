package io.ocellus.ops.geometry;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.PixelRuns;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.graph.Operator;
import io.ocellus.image.Border;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** An operator that only moves pixels, of any depth, by one map for columns and one for lines. */
public interface Gather extends Operator {
  /**
   * Where each column and line of the output comes from.
   *
   * @param fill each channel's sample for {@link Border#OUTSIDE}
   */
  record Maps(IntUnaryOperator column, IntUnaryOperator line, IntUnaryOperator fill) {
    public Maps(IntUnaryOperator column, IntUnaryOperator line) {
      this(column, line, channel -> 0);
    }
  }

  ProgramSource PROGRAM = DeviceKernel.program(Gather.class, "gather.cl");
  ProgramSource IN_RUNS = DeviceKernel.program(Gather.class, PixelRuns.FILE, "gather_runs.cl");

  /** A run is held in registers. */
  int MOST_CHANNELS_IN_RUNS = 4;

  Maps maps(Shape input, double[] numbers, Shape output);

  /**
   * Whether the map of columns skips none and mostly repeats none, so that a run can be told by its
   * ends.
   */
  boolean keepsNeighbours();

  @Override
  default void onHost(List<Image> inputs, double[] numbers, Image output) {
    Image input = inputs.get(0);
    Shape shape = output.shape();
    Maps maps = maps(input.shape(), numbers, shape);
    int channels = shape.channels();
    int[] columns = IntStream.range(0, shape.width()).map(maps.column()).toArray();
    boolean isStretch =
        IntStream.range(0, columns.length)
            .allMatch(x -> columns[0] >= 0 && columns[x] == columns[0] + x);
    // One more pixel in front stands for all that lies outside.
    int[] in = new int[channels + input.shape().lineSamples()];
    int[] out = new int[shape.lineSamples()];
    int[] fill = IntStream.range(0, channels).map(maps.fill()).toArray();
    System.arraycopy(fill, 0, in, 0, channels);
    for (int y = 0; y < shape.height(); y++) {
      int line = maps.line().applyAsInt(y);
      if (isStretch && line != Border.OUTSIDE) {
        int from = line * input.shape().rowBytes() + columns[0] * shape.pixelBytes();
        System.arraycopy(input.data(), from, output.data(), y * shape.rowBytes(), shape.rowBytes());
        continue;
      }
      if (line == Border.OUTSIDE) {
        Arrays.setAll(in, i -> fill[i % channels]);
      } else {
        Samples.read(input, line, in, channels);
      }
      for (int c = 0; c < channels; c++) {
        for (int x = 0; x < columns.length; x++) {
          out[x * channels + c] = in[(columns[x] + 1) * channels + c];
        }
      }
      Samples.write(out, output, y);
    }
  }

  @Override
  default void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    Shape shape = output.shape();
    Maps maps = maps(inputs.get(0).shape(), numbers, shape);
    Span columns = recorder.upload(shape.width(), maps.column());
    Span lines = recorder.upload(shape.height(), maps.line());
    Span fill = recorder.upload(shape.channels(), maps.fill());
    String sample = DeviceKernel.bitsType(shape.depth());
    if (keepsNeighbours() && shape.channels() <= MOST_CHANNELS_IN_RUNS) {
      ProgramSource program =
          IN_RUNS.define("SAMPLE", sample).define("PIXEL_BYTES", shape.pixelBytes());
      PixelRuns.launch(
          recorder, program, "gather_runs", output, inputs.get(0), columns, lines, fill);
    } else {
      DeviceKernel kernel = new DeviceKernel(PROGRAM.define("SAMPLE", sample), "gather", 256);
      recorder.perSample(
          kernel, shape.samples(), inputs.get(0), output, columns, lines, fill, shape.channels());
    }
  }
}
