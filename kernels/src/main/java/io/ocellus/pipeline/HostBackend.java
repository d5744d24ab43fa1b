package io.ocellus.pipeline;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.EncodedImage;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import java.util.List;

/** Does each node's work at once, in plain Java. */
public final class HostBackend implements Backend<Image> {
  private long inputPixels;
  private long decodeNanos;

  public long inputPixels() {
    return inputPixels;
  }

  public long decodeNanos() {
    return decodeNanos;
  }

  @Override
  public Image decode(int node, EncodedImage file, DecodeMode mode) {
    file.shape(mode).requireRoom();
    inputPixels += file.shape(mode).pixels();
    long start = System.nanoTime();
    Image image = file.decode(mode);
    decodeNanos += System.nanoTime() - start;
    return image;
  }

  @Override
  public Image pixels(int node, Image image) {
    inputPixels += image.shape().pixels();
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
