package io.ocellus.ops.hash;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.graph.Operator;
import io.ocellus.image.Depth;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.Require;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;

/**
 * The 64x64 samples of blurred luma that PDQ transforms. The reference blurs every pixel in floats;
 * this computes only those that are sampled, in integers that are as precise.
 */
record PdqGrid(String function) implements Operator {
  static final int SIDE = 64;

  /** What the pass along the lines keeps below a thousandth of a level. */
  private static final int FRACTION_BITS = 8;

  static final int WHITE = 255 * 1000 << FRACTION_BITS;

  /** The reference gives a smaller picture a hash of zeros. */
  private static final int LEAST_SIDE = 5;

  private static final ProgramSource PROGRAM =
      DeviceKernel.program(PdqGrid.class, "pdq_grid.cl")
          .define("SIDE", SIDE)
          .define("HEADER", Tents.HEADER)
          .define("WEIGHT_BITS", Tents.WEIGHT_BITS)
          .define("FRACTION_BITS", FRACTION_BITS);

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Require.depth(function, inputs.get(0), Depth.U8);
    Require.channels(function, inputs.get(0), 1, 3, 4);
    return lines(SIDE);
  }

  @Override
  public boolean keepsColourSpace() {
    return false;
  }

  @Override
  public Footprint hostScratch(List<Shape> inputs, Shape output) {
    return Footprint.of((long) inputs.get(0).height() * SIDE * Integer.BYTES);
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    Shape shape = inputs.get(0).shape();
    Tents across = tents(shape, shape.width());
    int[] luma = new int[shape.width()];
    int[] narrow = new int[lines(shape.height()).bytes() / Integer.BYTES];
    for (int y = 0; y < shape.height(); y++) {
      readLuma(inputs.get(0), y, luma);
      for (int x = 0; x < SIDE; x++) {
        narrow[y * SIDE + x] =
            (int) (across.sum(x, luma, 0, 1) >> (Tents.WEIGHT_BITS - FRACTION_BITS));
      }
    }
    Tents down = tents(shape, shape.height());
    int[] line = new int[SIDE];
    for (int y = 0; y < SIDE; y++) {
      for (int x = 0; x < SIDE; x++) {
        line[x] = (int) (down.sum(y, narrow, x, SIDE) >> Tents.WEIGHT_BITS);
      }
      Samples.write(line, output, y);
    }
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    Shape shape = inputs.get(0).shape();
    Plane narrow = recorder.scratch(lines(shape.height()));
    ProgramSource program = PROGRAM.define("CHANNELS", shape.channels());
    pass(program, "pdq_across", inputs.get(0), narrow, tents(shape, shape.width()), recorder);
    pass(program, "pdq_down", narrow, output, tents(shape, shape.height()), recorder);
  }

  private static void pass(
      ProgramSource program, String name, Plane from, Plane to, Tents tents, Recorder recorder) {
    recorder.launch(
        new DeviceKernel(program, name, 256),
        Work.perSample(to.shape().samples(), (long) tents.stride() * from.shape().channels()),
        from,
        to,
        recorder.upload(tents.table().length, i -> tents.table()[i]),
        tents.stride());
  }

  /** In thousandths of a level. */
  private static void readLuma(Image image, int y, int[] luma) {
    byte[] data = image.data();
    int channels = image.shape().channels();
    int next = channels == 1 ? 0 : 1;
    for (int x = 0, at = y * image.shape().rowBytes(); x < luma.length; x++, at += channels) {
      luma[x] =
          114 * (data[at] & 0xff)
              + 587 * (data[at + next] & 0xff)
              + 299 * (data[at + 2 * next] & 0xff);
    }
  }

  private static Tents tents(Shape shape, int length) {
    return Math.min(shape.width(), shape.height()) < LEAST_SIDE ? Tents.EMPTY : Tents.along(length);
  }

  private static Shape lines(int count) {
    return new Shape(SIDE, count, 1, Depth.S32);
  }
}
