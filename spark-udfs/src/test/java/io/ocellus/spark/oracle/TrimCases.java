package io.ocellus.spark.oracle;

import static org.bytedeco.opencv.global.opencv_imgproc.boundingRect;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.util.Random;
import org.bytedeco.opencv.opencv_core.Rect;

final class TrimCases extends Cases {
  TrimCases() {
    add("img_trim(img)", 3, Depth.U8, NONE, (image, n) -> trim(image, 8))
        .alsoOn(random -> framed(random, 3, Depth.U8));
    add("img_trim(img, n[0])", 1, Depth.U8, below(256), (image, n) -> trim(image, n[0]))
        .alsoOn(random -> Image.zeros(new Shape(9, 2500, 1, Depth.U8)));
    add("img_trim(img, n[0])", 4, Depth.U16, below(65536), (image, n) -> trim(image, n[0]))
        .alsoOn(random -> framed(random, 4, Depth.U16));
    add("img_trim(img, n[0])", 2, Depth.S16, below(65536), (image, n) -> trim(image, n[0]));
  }

  private static Numbers below(int bound) {
    return (shape, random) -> new double[] {random.nextInt(bound)};
  }

  private static Image framed(Random random, int channels, Depth depth) {
    Image canvas = Image.zeros(new Shape(61, 47, channels, depth));
    Pictures.noise(random, new Shape(33, 20, channels, depth)).copyInto(canvas, 5, 18);
    return canvas;
  }

  private static Image trim(Image image, double tolerance) {
    Shape shape = image.shape();
    Image differs = Image.zeros(new Shape(shape.width(), shape.height(), 1, Depth.U8));
    for (int i = 0; i < shape.samples(); i++) {
      if (Math.abs(Samples.at(image, i) - Samples.at(image, i % shape.channels())) > tolerance) {
        differs.data()[i / shape.channels()] = 1;
      }
    }
    Rect box = new Rect();
    OpenCv.apply(
        differs,
        (in, out) -> {
          box.put(boundingRect(in));
          in.copyTo(out);
        });
    return box.empty() ? image : image.crop(box.x(), box.y(), box.width(), box.height());
  }
}
