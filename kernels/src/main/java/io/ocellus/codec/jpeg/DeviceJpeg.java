package io.ocellus.codec.jpeg;

import io.ocellus.codec.DeviceDecoder;
import io.ocellus.codec.Orientation;
import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.runtime.ProgramSource;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decodes a gray or YCbCr JPEG on the device, to the bytes of libjpeg-turbo. */
record DeviceJpeg(McuGrid grid, EntropyDecoder entropy, Orientation orientation)
    implements DeviceDecoder {
  private static final int BLOCKS_PER_GROUP = 128;

  private static final int RUN = 4;
  private static final int RUNS_PER_GROUP = 1024;

  private static final ProgramSource PIXELS =
      DeviceKernel.program(DeviceJpeg.class, Orientation.SOURCE, "idct.cl", "assemble.cl")
          .define("BLOCKS_PER_GROUP", BLOCKS_PER_GROUP)
          .define("RUN", RUN)
          .define("RUNS_PER_GROUP", RUNS_PER_GROUP);
  private static final DeviceKernel IDCT = new DeviceKernel(PIXELS, "jpeg_idct", 128);
  private static final DeviceKernel ASSEMBLE = new DeviceKernel(PIXELS, "jpeg_assemble", 128);

  /** Null if the file is for the host. */
  static @Nullable DeviceJpeg of(byte[] file, JpegHeader header) {
    McuGrid grid = header.colors().hasLuma() ? McuGrid.of(header.frame()) : null;
    if (grid == null) {
      return null;
    }
    EntropyDecoder entropy =
        header.frame().process() == Segments.PROGRESSIVE
            ? ProgressiveDecoder.of(file, grid)
            : SequentialDecoder.of(file, grid);
    return entropy == null ? null : new DeviceJpeg(grid, entropy, header.orientation());
  }

  @Override
  public void record(Plane output, Recorder recorder) {
    int components = Math.min(output.shape().channels(), grid.components().size());
    Coefficients coefficients = entropy.record(components, recorder);
    boolean direct = output.shape().channels() == 1 && orientation == Orientation.UPRIGHT;
    Plane[] planes = new Plane[components];
    for (int i = 0; i < components; i++) {

      char[] steps = entropy.steps(i);
      planes[i] = direct ? output : recorder.scratch(grid.samples(i));
      recorder.launch(
          IDCT,
          Work.of(Recorder.parts(grid.blocks(i), BLOCKS_PER_GROUP), 64L * BLOCKS_PER_GROUP),
          planes[i],
          coefficients.span().plus((long) grid.blocksOfFirst(i) * Coefficients.BLOCK_BYTES),
          recorder.upload(
              Coefficients.BLOCK_BYTES, (out, position) -> writeSteps(steps, out, position)),
          coefficients.doubt(),
          grid.components().get(i).across(),
          grid.components().get(i).down(),
          grid.mcusAcross(),
          coefficients.blocksPerMcu());
    }
    if (!direct) {
      assemble(planes, output, recorder);
    }
  }

  private void assemble(Plane[] planes, Plane output, Recorder recorder) {
    int blue = Math.min(1, planes.length - 1);
    int red = planes.length - 1;
    recorder.launch(
        ASSEMBLE,
        Work.of(
            Recorder.parts(
                Recorder.parts(output.shape().width(), RUN) * output.shape().height(),
                RUNS_PER_GROUP),
            RUN * RUNS_PER_GROUP),
        output,
        planes[0],
        planes[blue],
        grid.stepX(blue),
        grid.stepY(blue),
        planes[red],
        grid.stepX(red),
        grid.stepY(red),
        planes.length,
        output.shape().channels(),
        orientation.bits());
  }

  private static void writeSteps(char[] steps, ByteBuffer out, int position) {
    for (int i = 0; i < steps.length; i++) {
      out.putChar(position + i * Character.BYTES, steps[i]);
    }
  }
}
