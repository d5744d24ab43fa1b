package io.ocellus.pipeline;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.EncodedImage;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import java.util.List;

/** Does each node's work at once, in plain Java. */
final class HostBackend implements Backend<Image> {
  @Override
  public Image decode(int node, EncodedImage file, DecodeMode mode) {
    requireRoom(file.shape(mode));
    return file.decode(mode);
  }

  @Override
  public Image pixels(int node, Image image) {
    return image;
  }

  @Override
  public Image apply(
      int node, Operator operator, List<Image> inputs, double[] numbers, Shape shape) {
    requireRoom(shape);
    Image output = Image.zeros(shape);
    operator.onHost(inputs, numbers, output);
    return output;
  }

  @Override
  public Object read(Image image, Reader reader) {
    return reader.read(image);
  }

  /** Any use of an image makes one more copy, so this one would only end the executor. */
  private static void requireRoom(Shape shape) {
    long heap = Runtime.getRuntime().maxMemory();
    if (shape.bytes() > heap / 2) {
      throw new ImageException(
          "an image of %s takes %d MiB, which is more than half of the heap's %d"
              .formatted(shape.words(), shape.bytes() >> 20, heap >> 20));
    }
  }
}
