package io.ocellus.ops.geometry;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.graph.Operator;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Require;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;

/**
 * For each line, where the pixels that differ from the top left one start and end: the width and 0
 * if it has none. The number is the tolerance.
 */
record Margins() implements Operator {
  static final int MOST_TOLERANCE = 65535;

  private static final ProgramSource PROGRAM = DeviceKernel.program(Margins.class, "margins.cl");

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Require.depth("img_trim", inputs.get(0), Depth.U8, Depth.U16, Depth.S16);
    Require.whole("img_trim", "tolerance", numbers[0], 0, MOST_TOLERANCE);
    return new Shape(inputs.get(0).height(), 1, 2, Depth.S32);
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    Image image = inputs.get(0);
    int width = image.shape().width();
    int[] ends = new int[output.shape().lineSamples()];
    for (int y = 0; y < image.shape().height(); y++) {
      int start = 0;
      while (start < width && isBorder(image, y * width + start, (int) numbers[0])) {
        start++;
      }
      int end = start < width ? width : 0;
      while (end > start && isBorder(image, y * width + end - 1, (int) numbers[0])) {
        end--;
      }
      ends[2 * y] = start;
      ends[2 * y + 1] = end;
    }
    Samples.write(ends, output, 0);
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    Shape shape = inputs.get(0).shape();
    ProgramSource program = PROGRAM.define("SAMPLE", DeviceKernel.sampleType(shape.depth()));
    recorder.launch(
        new DeviceKernel(program, "margins", 256),
        Work.perSample(shape.height(), shape.lineSamples()),
        inputs.get(0),
        output,
        shape.channels(),
        (int) numbers[0]);
  }

  private static boolean isBorder(Image image, int pixel, int tolerance) {
    int channels = image.shape().channels();
    for (int c = 0; c < channels; c++) {
      if (Math.abs(Samples.at(image, pixel * channels + c) - Samples.at(image, c)) > tolerance) {
        return false;
      }
    }
    return true;
  }
}
