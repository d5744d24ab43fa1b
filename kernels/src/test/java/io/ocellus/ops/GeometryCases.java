package io.ocellus.ops;

import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT_101;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REPLICATE;
import static org.bytedeco.opencv.global.opencv_core.copyMakeBorder;
import static org.bytedeco.opencv.global.opencv_core.flip;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LANCZOS4;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.ops.geometry.Crop;
import io.ocellus.ops.geometry.Flip;
import io.ocellus.ops.geometry.Pad;
import io.ocellus.ops.resize.Resize;
import java.util.Arrays;
import java.util.Map;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;

final class GeometryCases extends OperatorCases {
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

  GeometryCases() {
    Numbers box =
        (shape, random) -> {
          int x = random.nextInt(shape.width());
          int y = random.nextInt(shape.height());
          return new double[] {
            x, y, 1 + random.nextInt(shape.width() - x), 1 + random.nextInt(shape.height() - y)
          };
        };
    add(
        new Crop(false),
        3,
        Depth.U8,
        box,
        (in, out, n) ->
            in.apply(new Rect((int) n[0], (int) n[1], (int) n[2], (int) n[3])).copyTo(out));
    add(
        new Crop(true),
        1,
        Depth.S16,
        (shape, random) -> Arrays.copyOfRange(box.draw(shape, random), 2, 4),
        (in, out, n) ->
            in.apply(
                    new Rect(
                        (in.cols() - (int) n[0]) / 2,
                        (in.rows() - (int) n[1]) / 2,
                        (int) n[0],
                        (int) n[1]))
                .copyTo(out));
    add(new Flip(true, false), 3, Depth.U8, NONE, (in, out, n) -> flip(in, out, 1));
    add(new Flip(false, true), 2, Depth.S16, NONE, (in, out, n) -> flip(in, out, 0));
    Map.of(
            Border.CONSTANT,
            BORDER_CONSTANT,
            Border.REPLICATE,
            BORDER_REPLICATE,
            Border.REFLECT,
            BORDER_REFLECT,
            Border.REFLECT101,
            BORDER_REFLECT_101)
        .entrySet()
        .stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            border ->
                add(
                    new Pad(border.getKey()),
                    3,
                    Depth.U8,
                    (shape, random) -> random.ints(5, 0, 20).asDoubleStream().toArray(),
                    (in, out, n) ->
                        copyMakeBorder(
                            in,
                            out,
                            (int) n[0],
                            (int) n[1],
                            (int) n[2],
                            (int) n[3],
                            border.getValue(),
                            Scalar.all(n[4]))));
    int[] flags = {INTER_NEAREST, INTER_LINEAR, INTER_AREA, INTER_LANCZOS4};
    for (Resize.Method method : Resize.Method.values()) {
      for (int channels : new int[] {2, 3}) {
        add(
            new Resize("resize", method),
            channels,
            Depth.U8,
            SIZE,
            (in, out, n) ->
                resize(in, out, new Size((int) n[0], (int) n[1]), 0, 0, flags[method.ordinal()]));
      }
    }
  }
}
