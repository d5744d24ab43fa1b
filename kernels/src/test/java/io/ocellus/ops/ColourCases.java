package io.ocellus.ops;

import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_core.CV_16S;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.copyMakeBorder;
import static org.bytedeco.opencv.global.opencv_core.merge;
import static org.bytedeco.opencv.global.opencv_core.split;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGRA2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGRA2RGB;
import static org.bytedeco.opencv.global.opencv_imgproc.THRESH_OTSU;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.equalizeHist;
import static org.bytedeco.opencv.global.opencv_imgproc.pyrDown;
import static org.bytedeco.opencv.global.opencv_imgproc.threshold;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.ops.OperatorCases.Case;
import io.ocellus.ops.histogram.Histogram;
import io.ocellus.ops.histogram.Levels;
import io.ocellus.ops.point.Channels;
import io.ocellus.ops.point.ConcatDepth;
import io.ocellus.ops.point.Convert;
import io.ocellus.ops.point.Flatten;
import io.ocellus.ops.point.Gray;
import io.ocellus.ops.point.LookUp;
import io.ocellus.ops.point.Threshold;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.testing.OpenCv;
import java.util.List;
import java.util.function.BiConsumer;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;

final class ColourCases extends OperatorCases {
  ColourCases() {
    concatOfOneSize();
    concatOfSizes(1, Depth.U8);
    concatOfSizes(3, Depth.U16);
    concatOfSizes(9, Depth.U16);
    add(new Gray("gray"), 4, Depth.U8, NONE, (in, out, n) -> cvtColor(in, out, COLOR_BGRA2GRAY));
    add(
        new Channels(List.of(2, 1, 0)),
        4,
        Depth.U16,
        NONE,
        (in, out, n) -> cvtColor(in, out, COLOR_BGRA2RGB));
    // With these scales every product is exact, so it does not matter whether OpenCV's build fuses.
    Numbers affine =
        (shape, random) -> new double[] {random.nextInt(-12, 12) / 8.0, random.nextInt(-99, 300)};
    add(
        new Convert(Depth.U8),
        3,
        Depth.S16,
        affine,
        (in, out, n) -> in.convertTo(out, CV_8U, n[0], n[1]));
    cases.add(
        new Case(
            "through f32",
            3,
            Depth.U8,
            b ->
                node(
                    b,
                    new Convert(Depth.S16),
                    List.of(node(b, new Convert(Depth.F32), List.of(0), 1, 2)),
                    1,
                    2),
            affine,
            (image, n) ->
                OpenCv.apply(
                    image,
                    (in, out) -> in.convertTo(out, CV_16S, n[0] * n[0], n[1] * n[0] + n[1]))));
    for (Threshold.Type type : Threshold.Type.values()) {
      add(
          new Threshold(type),
          1,
          Depth.U8,
          (shape, random) -> new double[] {random.nextDouble(-30, 280), random.nextDouble(300)},
          (in, out, n) -> threshold(in, out, n[0], n[1], type.ordinal()));
    }
    for (Levels levels : Levels.values()) {
      BiConsumer<Mat, Mat> call =
          levels == Levels.OTSU
              ? (in, out) -> threshold(in, out, 0, 255, THRESH_OTSU)
              : (in, out) -> equalizeHist(in, out);
      cases.add(
          new Case(
              levels.name(),
              1,
              Depth.U8,
              b ->
                  node(
                      b, new LookUp(), List.of(0, b.apply(levels, b.apply(new Histogram("h"), 0)))),
              NONE,
              (image, n) -> OpenCv.apply(image, call)));
    }
    cases.add(
        new Case(
            "flatten",
            4,
            Depth.U8,
            b -> node(b, new Flatten(), List.of(0), 1),
            (shape, random) -> new double[] {random.nextInt(256)},
            ColourCases::flattened));
  }

  private void concatOfSizes(int channels, Depth depth) {
    cases.add(
        new Case(
            "concat of twice " + channels,
            channels,
            depth,
            b -> node(b, new ConcatDepth(), List.of(b.apply(new PyrDown(), 0), 0)),
            NONE,
            (image, n) ->
                OpenCv.apply(
                    image,
                    (in, out) -> {
                      Mat small = new Mat();
                      pyrDown(in, small);
                      int down = in.rows() - small.rows();
                      int across = in.cols() - small.cols();
                      copyMakeBorder(
                          small,
                          small,
                          down / 2,
                          down - down / 2,
                          across / 2,
                          across - across / 2,
                          BORDER_CONSTANT);
                      merge(new MatVector(small, in), out);
                    })));
  }

  private void concatOfOneSize() {
    cases.add(
        new Case(
            "concat of one size",
            3,
            Depth.U8,
            b -> node(b, new ConcatDepth(), List.of(0, b.apply(new Channels(List.of(1)), 0))),
            NONE,
            (image, n) ->
                OpenCv.apply(
                    image,
                    (in, out) -> {
                      MatVector planes = new MatVector();
                      split(in, planes);
                      merge(new MatVector(in, planes.get(1)), out);
                    })));
  }

  private static Image flattened(Image image, double[] background) {
    Image flat = Image.zeros(image.shape().withChannels(3));
    for (int i = 0; i < flat.data().length; i++) {
      double alpha = (image.data()[i / 3 * 4 + 3] & 0xff) / 255.0;
      flat.data()[i] =
          (byte)
              Math.round(
                  (image.data()[i / 3 * 4 + i % 3] & 0xff) * alpha + background[0] * (1 - alpha));
    }
    return flat;
  }
}
