package io.ocellus.spark.oracle;

import static org.bytedeco.opencv.global.opencv_core.*;
import static org.bytedeco.opencv.global.opencv_imgproc.*;

import io.ocellus.image.Depth;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.opencv.opencv_core.*;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;

final class WarpCases extends Cases {
  /** In the order of OpenCV's numbers for them. */
  private static final List<String> BORDERS =
      List.of("constant", "replicate", "reflect", "wrap", "reflect101");

  /** Nine of a matrix and a size. Some are singular, and some reach far outside. */
  private static final Numbers WARP =
      (shape, random) -> {
        double[] n = random.doubles(11, -1.5, 1.5).toArray();
        n[2] *= random.nextInt(10) == 0 ? 1e5 : shape.width();
        n[5] *= shape.height();
        n[6] /= 100;
        n[7] /= 100;
        n[8] = 1;
        if (random.nextInt(3) == 0) {
          Arrays.setAll(n, i -> Math.rint(2 * n[i]) / 2);
        }
        n[9] = 1 + random.nextInt(shape.width() + 3);
        n[10] = 1 + random.nextInt(shape.height() + 3);
        return n;
      };

  WarpCases() {
    for (String border : List.of("constant", "replicate", "reflect", "reflect101")) {
      for (int count : new int[] {6, 9}) {
        for (String method : List.of("linear", "nearest")) {
          add(sql(count, method, border), 3, Depth.U8, WARP, call(count, method, border));
        }
      }
    }
    for (int channels : new int[] {1, 2, 4}) {
      add(
          sql(6, "linear", "reflect").replace("array(7, 300, -2)", "0"),
          channels,
          Depth.U8,
          WARP,
          call(6, "linear", "reflect"));
    }
    add(sql(6, "linear", "constant"), 3, Depth.U16, WARP, call(6, "linear", "constant"));
    add(sql(6, "linear", "constant"), 3, Depth.S16, WARP, call(6, "linear", "constant"));
    add(sql(6, "nearest", "constant"), 3, Depth.F32, WARP, call(6, "nearest", "constant"));
    addInFloat(sql(9, "linear", "reflect"), 3, WARP, call(9, "linear", "reflect"));
  }

  private static String sql(int count, String method, String border) {
    return "%s(img, slice(n, 1, %d), n[9], n[10], '%s', '%s', array(7, 300, -2))"
        .formatted(count == 6 ? "img_warp_affine" : "img_warp_perspective", count, method, border);
  }

  private static OpenCvCall call(int count, String method, String border) {
    int flag = method.equals("linear") ? INTER_LINEAR : INTER_NEAREST;
    return (in, out, n) -> {
      Mat matrix = new Mat(Arrays.copyOf(n, count)).reshape(1, count / 3);
      Size size = new Size((int) n[9], (int) n[10]);
      Scalar value = new Scalar(7, 300, -2, 0);
      if (count == 6) {
        warpAffine(in, out, matrix, size, flag, BORDERS.indexOf(border), value);
      } else {
        warpPerspective(in, out, matrix, size, flag, BORDERS.indexOf(border), value);
      }
    };
  }
}
