package io.ocellus.ops.encode;

import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.graph.Operator;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.value.Type;
import java.util.List;

/** A tensor that waits for a model wherever its image was made. */
record HeldTensor(ToTensor form) implements Operator {
  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    form.check(inputs.get(0));
    Shape shape = inputs.get(0).withDepth(form.precision().depth());
    shape.requireRoom();
    return shape;
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    form.write(inputs.get(0), output.data());
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    form.launch(inputs.get(0), output.span(), recorder);
  }

  @Override
  public Type gives() {
    return Type.Pixels.TENSOR;
  }
}
