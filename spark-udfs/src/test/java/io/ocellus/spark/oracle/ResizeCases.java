package io.ocellus.spark.oracle;

import static org.bytedeco.opencv.global.opencv_core.*;
import static org.bytedeco.opencv.global.opencv_imgproc.*;

import io.ocellus.image.Depth;
import io.ocellus.image.Shape;
import io.ocellus.testing.Pictures;
import java.util.List;
import org.bytedeco.opencv.opencv_core.*;

final class ResizeCases extends Cases {
  private static final List<String> METHODS =
      List.of("nearest", "linear", "cubic", "area", "lanczos");

  private static final Numbers SIZE =
      (shape, random) ->
          random.nextInt(3) == 0
              ? new double[] {
                Math.max(1, shape.width() / (1 + random.nextInt(3))),
                Math.max(1, shape.height() / 2)
              }
              : new double[] {
                1 + random.nextInt(shape.width() * 3 / 2 + 2),
                1 + random.nextInt(shape.height() * 3 / 2 + 2)
              };

  /** Small, since a thin image grows far beyond its box. */
  private static final Numbers BOX =
      (shape, random) -> new double[] {1 + random.nextInt(12), 1 + random.nextInt(12)};

  ResizeCases() {
    for (String method : METHODS) {
      String sql = "img_resize(img, n[0], n[1], '%s')".formatted(method);
      OpenCvCall call =
          (in, out, n) ->
              resize(in, out, new Size((int) n[0], (int) n[1]), 0, 0, METHODS.indexOf(method));
      add(sql, 2, Depth.U8, SIZE, call);
      add(sql, 3, Depth.U8, SIZE, call);
      add(sql, 3, Depth.U16, SIZE, call);
      addInFloat(sql, 1, SIZE, call);
    }
    add(
            "img_resize(img, 2, 3, 'area')",
            2,
            Depth.U16,
            NONE,
            (in, out, n) -> resize(in, out, new Size(2, 3), 0, 0, INTER_AREA))
        .alsoOn(random -> Pictures.noise(random, new Shape(202, 333, 2, Depth.U16)));
    add(
        "img_resize_shorter(img, n[0])",
        3,
        Depth.U8,
        (shape, random) ->
            new double[] {1 + random.nextInt(Math.min(shape.width(), shape.height()) + 2)},
        (in, out, n) -> {
          int shorter = Math.min(in.cols(), in.rows());
          resize(
              in,
              out,
              new Size(in.cols() * (int) n[0] / shorter, in.rows() * (int) n[0] / shorter));
        });
    for (boolean enlarges : new boolean[] {false, true}) {
      add(
          "img_fit(img, n[0], n[1], 'area', %s)".formatted(enlarges),
          3,
          Depth.U8,
          SIZE,
          (in, out, n) -> {
            double scale =
                Math.min(enlarges ? 1e9 : 1, Math.min(n[0] / in.cols(), n[1] / in.rows()));
            resize(
                in,
                out,
                new Size(side(in.cols() * scale), side(in.rows() * scale)),
                0,
                0,
                INTER_AREA);
          });
    }
    add(
        "img_cover(img, n[0], n[1])",
        3,
        Depth.U8,
        BOX,
        (in, out, n) -> cover(in, out, n[0], n[1], INTER_AREA));
    add(
        "img_cover(img, n[0], n[1], 'linear')",
        1,
        Depth.U16,
        BOX,
        (in, out, n) -> cover(in, out, n[0], n[1], INTER_LINEAR));
    add(
        "img_bucket(img, array(array(n[0], n[1]), array(9, 4), array(4, 9), array(18, 8)))",
        3,
        Depth.U8,
        BOX,
        (in, out, n) -> {
          double[][] sizes = {n, {9, 4}, {4, 9}, {18, 8}};
          double[] best = n;
          for (double[] size : sizes) {
            best = miss(in, size) < miss(in, best) - 1e-12 ? size : best;
          }
          cover(in, out, best[0], best[1], INTER_AREA);
        });
    // test_pillow.py holds these to Pillow.
    for (String method : List.of("nearest", "lanczos")) {
      add(
              "img_resize(img, n[0], n[1], 'pil_%s')".formatted(method),
              4,
              Depth.U8,
              SIZE,
              (image, n) -> Values.AS_FIRST_DEVICE)
          .alsoOn(random -> Pictures.noise(random, new Shape(2, 900, 4, Depth.U8)));
    }
  }

  private static void cover(Mat in, Mat out, double width, double height, int method) {
    double scale = Math.max(width / in.cols(), height / in.rows());
    try (Mat whole = new Mat()) {
      resize(in, whole, new Size(side(in.cols() * scale), side(in.rows() * scale)), 0, 0, method);
      int left = (whole.cols() - (int) width) / 2;
      int top = (whole.rows() - (int) height) / 2;
      whole.apply(new Rect(left, top, (int) width, (int) height)).copyTo(out);
    }
  }

  private static double miss(Mat image, double[] size) {
    return Math.abs(Math.log((double) image.cols() / image.rows()) - Math.log(size[0] / size[1]));
  }

  private static int side(double exact) {
    return (int) Math.max(1, exact + 0.5 + 1e-9);
  }
}
