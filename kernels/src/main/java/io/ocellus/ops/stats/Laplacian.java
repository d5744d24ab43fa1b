package io.ocellus.ops.stats;

import static io.ocellus.function.Parameter.image;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.Operator;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.ops.point.Gray;
import io.ocellus.value.Type;
import java.util.List;

/** The four neighbours of a gray pixel less four times itself, as s16. */
public record Laplacian() implements Operator {
  public static final FunctionSpec IMG_SHARPNESS =
      FunctionSpec.of(Family.MEASURES, "img_sharpness", image())
          .summary(
              "The variance of `cv2.Laplacian` of the gray of 1, 3 or 4 channels of u8. A"
                  + " blurry photo scores low.")
          .example("img_sharpness(content)")
          .timedAs("img_sharpness(bgr)")
          .gives(
              Type.Scalar.DOUBLE,
              call ->
                  new Symbol.Reading(
                      new Variance(),
                      call.apply(
                          new Tallies(),
                          call.apply(
                              new Laplacian(),
                              call.apply(new Gray("img_sharpness"), call.image())))));

  private static final DeviceKernel KERNEL =
      new DeviceKernel(DeviceKernel.program(Laplacian.class, "laplacian.cl"), "laplacian", 256);

  /** Reads the {@link Tallies} of this as their variance, which measures sharpness. */
  public record Variance() implements ValueOperator {
    @Override
    public Type gives() {
      return Type.Scalar.DOUBLE;
    }

    @Override
    public Double read(Image tallies) {
      Tally total = Tally.of(tallies, 0, 1);
      return total.spread() / total.count / total.count;
    }
  }

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    return inputs.get(0).withDepth(Depth.S16);
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    recorder.perSample(KERNEL, output.shape().samples(), inputs.get(0), output);
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    byte[] in = inputs.get(0).data();
    int width = output.shape().width();
    int height = output.shape().height();
    int[] line = new int[width];
    for (int y = 0; y < height; y++) {
      int above = Border.REFLECT101.index(y - 1, height) * width;
      int below = Border.REFLECT101.index(y + 1, height) * width;
      for (int x = 0, here = y * width; x < width; x++) {
        int sides =
            (in[here + Border.REFLECT101.index(x - 1, width)] & 0xff)
                + (in[here + Border.REFLECT101.index(x + 1, width)] & 0xff);
        line[x] =
            sides + (in[above + x] & 0xff) + (in[below + x] & 0xff) - 4 * (in[here + x] & 0xff);
      }
      Samples.write(line, output, y);
    }
  }
}
