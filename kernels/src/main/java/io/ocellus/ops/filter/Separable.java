package io.ocellus.ops.filter;

import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.pipeline.Operator;
import java.util.List;

/** An operator that is a {@link Filter} of its first input. */
public interface Separable extends Operator {
  Filter filter(List<Shape> inputs, double[] numbers, Shape output);

  @Override
  default void onHost(List<Image> inputs, double[] numbers, Image output) {
    filter(inputs.stream().map(Image::shape).toList(), numbers, output.shape())
        .onHost(inputs.get(0), output);
  }

  @Override
  default void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    filter(inputs.stream().map(Plane::shape).toList(), numbers, output.shape())
        .onDevice(inputs.get(0), output, recorder);
  }
}
