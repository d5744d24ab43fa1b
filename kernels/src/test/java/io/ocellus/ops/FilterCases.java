package io.ocellus.ops;

import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT_101;
import static org.bytedeco.opencv.global.opencv_core.CV_16S;
import static org.bytedeco.opencv.global.opencv_imgproc.GaussianBlur;
import static org.bytedeco.opencv.global.opencv_imgproc.Laplacian;
import static org.bytedeco.opencv.global.opencv_imgproc.Sobel;
import static org.bytedeco.opencv.global.opencv_imgproc.blur;
import static org.bytedeco.opencv.global.opencv_imgproc.dilate;
import static org.bytedeco.opencv.global.opencv_imgproc.erode;
import static org.bytedeco.opencv.global.opencv_imgproc.getStructuringElement;
import static org.bytedeco.opencv.global.opencv_imgproc.medianBlur;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.ops.filter.BoxBlur;
import io.ocellus.ops.filter.GaussianBlur;
import io.ocellus.ops.filter.Sobel;
import io.ocellus.ops.stats.Laplacian;
import io.ocellus.ops.window.MedianBlur;
import io.ocellus.ops.window.Morphology;
import org.bytedeco.opencv.opencv_core.Size;

final class FilterCases extends OperatorCases {
  FilterCases() {
    for (int size : new int[] {0, 3, 9, 15}) {
      add(
          new GaussianBlur(size),
          3,
          Depth.U8,
          (shape, random) ->
              new double[] {size > 0 && random.nextBoolean() ? 0 : random.nextDouble(0.3, 3)},
          (in, out, n) -> GaussianBlur(in, out, new Size(size, size), n[0]));
    }
    for (int size : new int[] {3, 11, 13, 31}) {
      add(
          new BoxBlur(size),
          1,
          Depth.U8,
          NONE,
          (in, out, n) -> blur(in, out, new Size(size, size)));
    }
    for (int size : new int[] {3, 7}) {
      add(new MedianBlur(size), 3, Depth.U8, NONE, (in, out, n) -> medianBlur(in, out, size));
    }
    for (int aperture = 1; aperture <= 7; aperture += 2) {
      int size = aperture;
      int dx = size == 3 ? 0 : 1;
      int dy = size == 3 || size == 5 ? 1 : 0;
      add(
          new Sobel("sobel", dx == 1, dy == 1, size, Border.REFLECT101, Depth.S16),
          3,
          Depth.U8,
          NONE,
          (in, out, n) -> Sobel(in, out, CV_16S, dx, dy, size, 1, 0, BORDER_REFLECT_101));
    }
    for (Morphology.Element element : Morphology.Element.values()) {
      add(
          new Morphology(true, 4, element),
          3,
          Depth.U8,
          NONE,
          (in, out, n) -> erode(in, out, getStructuringElement(element.ordinal(), new Size(4, 4))));
      add(
          new Morphology(false, 7, element),
          1,
          Depth.U8,
          NONE,
          (in, out, n) ->
              dilate(in, out, getStructuringElement(element.ordinal(), new Size(7, 7))));
    }
    add(new Laplacian(), 1, Depth.U8, NONE, (in, out, n) -> Laplacian(in, out, CV_16S));
  }
}
