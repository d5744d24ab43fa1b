package io.ocellus.pipeline;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.EncodedImage;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.util.List;

/** Does each node's work at once, in plain Java. */
final class HostBackend implements Backend<Image> {
  @Override
  public Image decode(int node, EncodedImage file, DecodeMode mode) {
    return file.decode(mode);
  }

  @Override
  public Image pixels(int node, Image image) {
    return image;
  }

  @Override
  public Image apply(
      int node, Operator operator, List<Image> inputs, double[] numbers, Shape shape) {
    Image output = Image.zeros(shape);
    operator.onHost(inputs, numbers, output);
    return output;
  }

  @Override
  public Object read(Image image, Reader reader) {
    return reader.read(image);
  }
}
