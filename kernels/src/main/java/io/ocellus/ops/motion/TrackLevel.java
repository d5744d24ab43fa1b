package io.ocellus.ops.motion;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.graph.Operator;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.NumberArray;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;

/**
 * Follows points on one level of two pyramids. A third input is the result of the level above. A
 * result has four floats for each point, and a spare pixel since no image may be empty.
 */
record TrackLevel(int window, int level) implements Operator {
  private static final ProgramSource PROGRAM =
      DeviceKernel.program(
              TrackLevel.class, DeviceKernel.SAMPLES, DeviceKernel.EXACT, "track_level.cl")
          .define("MOST_STEPS", TrackedPoint.MOST_STEPS)
          .define("NEAR", Float.floatToIntBits(TrackedPoint.NEAR))
          .define("LEAST_EIGENVALUE", Float.floatToIntBits(TrackedPoint.LEAST_EIGENVALUE));

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    return new Shape(NumberArray.lengthAt(numbers, 0) / 2 + 1, 1, 4, Depth.F32);
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    double[] points = NumberArray.at(numbers, 0).values();
    boolean isTop = inputs.size() == 2;
    float[] line = Layers.read(isTop ? output : inputs.get(2), 0);
    TrackedPoint tracked = new TrackedPoint(inputs.get(0), inputs.get(1), window);
    float scale = Math.scalb(1f, -level);
    for (int i = 0; i < points.length / 2; i++) {
      float x = (float) points[2 * i] * scale;
      float y = (float) points[2 * i + 1] * scale;
      boolean isFound =
          tracked.follow(x, y, isTop ? x : line[4 * i] * 2, isTop ? y : line[4 * i + 1] * 2)
              && level == 0;
      line[4 * i] = tracked.x();
      line[4 * i + 1] = tracked.y();
      line[4 * i + 2] = isFound ? 1 : 0;
      line[4 * i + 3] = isFound ? tracked.error() : 0;
    }
    Layers.write(line, output, 0);
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    double[] points = NumberArray.at(numbers, 0).values();
    recorder.launch(
        new DeviceKernel(PROGRAM.define("WINDOW", window), "track_level", 64),
        Work.of(output.shape().width(), (long) TrackedPoint.MOST_STEPS * window * window),
        inputs.get(0),
        inputs.get(1),
        inputs.get(inputs.size() - 1),
        output,
        recorder.upload(
            points.length + 2, i -> i < points.length ? Depth.F32.sample(points[i]) : 0),
        level,
        inputs.size() == 2 ? 1 : 0);
  }
}
