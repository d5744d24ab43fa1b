package io.ocellus.ops.compare;

import static io.ocellus.function.Parameter.image;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.Operator;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import io.ocellus.value.Type;
import java.util.List;

/** The {@link PartialSums} of the similarities of all windows that lie inside two images. */
public record Ssim() implements Operator {
  public static final FunctionSpec IMG_SSIM =
      FunctionSpec.of(Family.MEASURES, "img_ssim", image("a"), image("b"))
          .summary(
              "scikit-image's `structural_similarity` with its defaults, within 1e-6, as a mean over the channels."
                  + " It takes two u8 images of one size, which is at least 7x7. Equal images give 1.")
          .example("img_ssim(content, img_gaussian_blur(content, 5))")
          .timedAs("img_ssim(bgr, flipped)")
          .gives(
              Type.Scalar.DOUBLE,
              call ->
                  new Symbol.Reading(
                      Ssim.INDEX,
                      call.apply(new Ssim(), List.of(call.image("a"), call.image("b")))));

  private static final int WINDOW = 7;
  private static final int AREA = WINDOW * WINDOW;

  /** The index's two constants, scaled as the sums are. The spreads are those of a sample. */
  private static final float FOR_MEANS = (float) (2.55 * 2.55 * AREA * AREA);

  private static final float FOR_SPREADS = (float) (7.65 * 7.65 * AREA * (AREA - 1));

  /**
   * Similarities are added as whole multiples of this one's inverse, so their order does not
   * matter.
   */
  private static final int ONE = 1 << 24;

  private static final ValueOperator INDEX = new PartialSums.Score(mean -> mean / ONE);

  /** The pixels across that an item takes: a multiple of the 8 bytes that it loads at once. */
  private static final int RUN = 8;

  private static final int MOST_LANES = 4;
  private static final int STRIP_LINES = 36;
  private static final int STRIPS_PER_GROUP = 64;

  private static final ProgramSource PROGRAM =
      DeviceKernel.program(Ssim.class, DeviceKernel.EXACT, PartialSums.SOURCE, "ssim.cl")
          .define("WINDOW", WINDOW)
          .define("FOR_MEANS", Float.floatToIntBits(FOR_MEANS))
          .define("FOR_SPREADS", Float.floatToIntBits(FOR_SPREADS))
          .define("ONE", ONE)
          .define("RUN", RUN)
          .define("STRIP_LINES", STRIP_LINES)
          .define("STRIPS_PER_GROUP", STRIPS_PER_GROUP);

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    PartialSums.requirePair("img_ssim", inputs);
    Shape input = inputs.get(0);
    if (Math.min(input.width(), input.height()) < WINDOW) {
      throw new ImageException("img_ssim needs images of at least 7x7, but got " + input.words());
    }
    long strips =
        Recorder.parts(input.width() - WINDOW + 1, RUN)
            * (input.channels() / lanes(input))
            * Recorder.parts(input.height() - WINDOW + 1, STRIP_LINES);
    return PartialSums.shape(Recorder.parts(strips, STRIPS_PER_GROUP));
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    Shape shape = inputs.get(0).shape();
    int[][] columns = new int[4][shape.lineSamples()];
    long sum = 0;
    for (int y = 0; y < shape.height(); y++) {
      addLine(inputs, y, 1, columns);
      if (y >= WINDOW - 1) {
        for (int channel = 0; channel < shape.channels(); channel++) {
          sum += sumAcross(columns, channel, shape.channels());
        }
        addLine(inputs, y - WINDOW + 1, -1, columns);
      }
    }
    PartialSums.store(
        output,
        sum,
        (shape.width() - WINDOW + 1L) * (shape.height() - WINDOW + 1) * shape.channels());
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    Shape input = inputs.get(0).shape();
    ProgramSource program =
        PROGRAM.define("CHANNELS", input.channels()).define("LANES", lanes(input));
    recorder.launch(
        new DeviceKernel(program, "similarities", STRIPS_PER_GROUP),
        Work.of(
            output.shape().width(),
            (long) STRIPS_PER_GROUP * STRIP_LINES * RUN * lanes(input) * WINDOW),
        inputs.get(0),
        inputs.get(1),
        output,
        input.channels());
  }

  private static int lanes(Shape input) {
    return input.channels() <= MOST_LANES ? input.channels() : 1;
  }

  private static void addLine(List<Image> images, int y, int sign, int[][] columns) {
    byte[] first = images.get(0).data();
    byte[] second = images.get(1).data();
    for (int i = 0, start = y * columns[0].length; i < columns[0].length; i++) {
      int a = first[start + i] & 0xff;
      int b = second[start + i] & 0xff;
      columns[0][i] += sign * a;
      columns[1][i] += sign * b;
      columns[2][i] += sign * (a * a + b * b);
      columns[3][i] += sign * a * b;
    }
  }

  private static long sumAcross(int[][] columns, int channel, int channels) {
    int a = 0;
    int b = 0;
    int squares = 0;
    int products = 0;
    long sum = 0;
    for (int i = channel; i < columns[0].length; i += channels) {
      a += columns[0][i];
      b += columns[1][i];
      squares += columns[2][i];
      products += columns[3][i];
      int first = i - (WINDOW - 1) * channels;
      if (first >= 0) {
        sum += similarity(a, b, squares, products);
        a -= columns[0][first];
        b -= columns[1][first];
        squares -= columns[2][first];
        products -= columns[3][first];
      }
    }
    return sum;
  }

  private static int similarity(int a, int b, int squares, int products) {
    int cross = a * b;
    int ofSums = a * a + b * b;
    float above =
        ((float) (2 * cross) + FOR_MEANS) * ((float) (2 * (AREA * products - cross)) + FOR_SPREADS);
    float below = ((float) ofSums + FOR_MEANS) * ((float) (AREA * squares - ofSums) + FOR_SPREADS);
    return (int) Math.rint(above / below * ONE);
  }
}
