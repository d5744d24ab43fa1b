package io.ocellus.ops;

import static org.bytedeco.opencv.global.opencv_core.BORDER_CONSTANT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_DEFAULT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REFLECT_101;
import static org.bytedeco.opencv.global.opencv_core.BORDER_REPLICATE;
import static org.bytedeco.opencv.global.opencv_core.CV_16S;
import static org.bytedeco.opencv.global.opencv_core.CV_8U;
import static org.bytedeco.opencv.global.opencv_core.copyMakeBorder;
import static org.bytedeco.opencv.global.opencv_core.flip;
import static org.bytedeco.opencv.global.opencv_core.merge;
import static org.bytedeco.opencv.global.opencv_core.split;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGRA2GRAY;
import static org.bytedeco.opencv.global.opencv_imgproc.COLOR_BGRA2RGB;
import static org.bytedeco.opencv.global.opencv_imgproc.GaussianBlur;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_AREA;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LANCZOS4;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_LINEAR;
import static org.bytedeco.opencv.global.opencv_imgproc.INTER_NEAREST;
import static org.bytedeco.opencv.global.opencv_imgproc.Laplacian;
import static org.bytedeco.opencv.global.opencv_imgproc.Sobel;
import static org.bytedeco.opencv.global.opencv_imgproc.THRESH_OTSU;
import static org.bytedeco.opencv.global.opencv_imgproc.blur;
import static org.bytedeco.opencv.global.opencv_imgproc.cvtColor;
import static org.bytedeco.opencv.global.opencv_imgproc.dilate;
import static org.bytedeco.opencv.global.opencv_imgproc.equalizeHist;
import static org.bytedeco.opencv.global.opencv_imgproc.erode;
import static org.bytedeco.opencv.global.opencv_imgproc.getStructuringElement;
import static org.bytedeco.opencv.global.opencv_imgproc.medianBlur;
import static org.bytedeco.opencv.global.opencv_imgproc.pyrDown;
import static org.bytedeco.opencv.global.opencv_imgproc.pyrUp;
import static org.bytedeco.opencv.global.opencv_imgproc.resize;
import static org.bytedeco.opencv.global.opencv_imgproc.threshold;

import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.ops.filter.BoxBlur;
import io.ocellus.ops.filter.GaussianBlur;
import io.ocellus.ops.filter.Sobel;
import io.ocellus.ops.geometry.Crop;
import io.ocellus.ops.geometry.Flip;
import io.ocellus.ops.geometry.Pad;
import io.ocellus.ops.histogram.Histogram;
import io.ocellus.ops.histogram.Levels;
import io.ocellus.ops.point.Channels;
import io.ocellus.ops.point.ConcatDepth;
import io.ocellus.ops.point.Convert;
import io.ocellus.ops.point.Flatten;
import io.ocellus.ops.point.Gray;
import io.ocellus.ops.point.LookUp;
import io.ocellus.ops.point.Threshold;
import io.ocellus.ops.pyramid.Combine;
import io.ocellus.ops.pyramid.PyrDown;
import io.ocellus.ops.pyramid.PyrUp;
import io.ocellus.ops.pyramid.Reconstruct;
import io.ocellus.ops.resize.Resize;
import io.ocellus.ops.stats.Laplacian;
import io.ocellus.ops.window.MedianBlur;
import io.ocellus.ops.window.Morphology;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Operator;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import io.ocellus.testing.OpenCv;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;
import org.bytedeco.opencv.opencv_core.MatVector;
import org.bytedeco.opencv.opencv_core.Rect;
import org.bytedeco.opencv.opencv_core.Scalar;
import org.bytedeco.opencv.opencv_core.Size;

/**
 * Each operator beside what it must equal. The property test and the Oclgrind tour both run these.
 */
public final class OperatorCases {
  /** The graph starts at node 0, the image, and its numbers are inputs 1 and on. */
  public record Case(
      String name,
      int channels,
      Depth depth,
      Graph graph,
      Numbers numbers,
      BiFunction<Image, double[], Image> expected) {
    public Pipeline pipeline() {
      PipelineBuilder builder = new PipelineBuilder();
      builder.add(new Node.Pixels(0));
      builder.output(graph.add(builder), new Reader.Pixels());
      return builder.build();
    }

    public Object[] row(Image image, Random random) {
      return Stream.concat(
              Stream.of(image), Arrays.stream(numbers.draw(image.shape(), random)).boxed())
          .toArray();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  interface Graph {
    int add(PipelineBuilder builder);
  }

  interface Numbers {
    double[] draw(Shape shape, Random random);
  }

  private interface Call {
    void run(Mat in, Mat out, double[] numbers);
  }

  static final Numbers NONE = (shape, random) -> new double[0];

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

  private final List<Case> cases = new ArrayList<>();

  public static List<Case> all() {
    OperatorCases all = new OperatorCases();
    all.colours();
    all.concatOfOneSize();
    all.geometry();
    all.filters();
    all.pyramids();
    all.cases.addAll(AclCases.all());
    return all.cases;
  }

  static int node(
      PipelineBuilder builder, Operator operator, List<Integer> images, Integer... numbers) {
    return builder.add(new Node.Apply(operator, images, List.of(numbers)));
  }

  private void colours() {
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
            OperatorCases::flattened));
    cases.add(
        new Case(
            "concat",
            2,
            Depth.U16,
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

  private void geometry() {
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

  private void filters() {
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

  private void pyramids() {
    for (Depth depth : List.of(Depth.U8, Depth.U16, Depth.S16)) {
      add(
          new PyrUp(),
          3,
          depth,
          (shape, random) ->
              new double[] {
                2 * shape.width() - random.nextInt(2), 2 * shape.height() - random.nextInt(2)
              },
          (in, out, n) -> pyrUp(in, out, new Size((int) n[0], (int) n[1]), BORDER_DEFAULT));
    }
    Graph thereAndBack =
        b -> {
          int small = b.apply(new PyrDown(), 0);
          int detail =
              node(
                  b,
                  new Combine("l", Depth.U8, -1, Depth.S16),
                  List.of(0, node(b, new PyrUp(), List.of(small, 0))));
          return node(
              b,
              new Reconstruct(),
              List.of(detail, b.apply(new Combine("l", Depth.U8, 0, Depth.S16), small)));
        };
    cases.add(
        new Case(
            "Laplacian pyramid and back", 3, Depth.U8, thereAndBack, NONE, (image, n) -> image));
  }

  private void add(Operator operator, int channels, Depth depth, Numbers numbers, Call call) {
    Integer[] inputs =
        IntStream.rangeClosed(1, numbers.draw(new Shape(9, 9, 1, depth), new Random(0)).length)
            .boxed()
            .toArray(Integer[]::new);
    cases.add(
        new Case(
            operator + " of " + channels + " " + depth,
            channels,
            depth,
            builder -> node(builder, operator, List.of(0), inputs),
            numbers,
            (image, n) -> OpenCv.apply(image, (in, out) -> call.run(in, out, n))));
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
