package io.ocellus.codec.jpeg;

import io.ocellus.codec.DeviceDecoder;
import io.ocellus.codec.Orientation;
import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Decodes a sequential gray or YCbCr JPEG on the device, to the bytes of libjpeg-turbo. */
record DeviceJpeg(McuGrid grid, BaselineScan scan, EntropyStream stream, Orientation orientation)
    implements DeviceDecoder {
  private static final int BLOCK_BYTES = 64 * Short.BYTES;
  private static final int PIECES_PER_GROUP = 128;

  /** A group first decodes this many of the pieces before its own, to start its own in step. */
  private static final int LEAD_IN = 4;

  private static final int BLOCKS_PER_GROUP = 128;
  private static final int CLEARED_PER_GROUP = 512;
  private static final int PIXELS_PER_GROUP = 2048;

  private static final ProgramSource ENTROPY =
      DeviceKernel.program(DeviceJpeg.class, "huffman.cl", "entropy.cl")
          .define("PIECES_PER_GROUP", PIECES_PER_GROUP)
          .define("LEAD_IN", LEAD_IN)
          .define("CLEARED_PER_GROUP", CLEARED_PER_GROUP);
  private static final ProgramSource PIXELS =
      DeviceKernel.program(DeviceJpeg.class, "idct.cl", "assemble.cl")
          .define("BLOCKS_PER_GROUP", BLOCKS_PER_GROUP)
          .define("PIXELS_PER_GROUP", PIXELS_PER_GROUP);
  private static final DeviceKernel CLEAR = new DeviceKernel(ENTROPY, "jpeg_clear", 128);
  private static final DeviceKernel SYNCHRONISE =
      new DeviceKernel(ENTROPY, "jpeg_synchronise", 128);
  private static final DeviceKernel SETTLE = new DeviceKernel(ENTROPY, "jpeg_settle", 128);
  private static final DeviceKernel COEFFICIENTS =
      new DeviceKernel(ENTROPY, "jpeg_coefficients", 128);
  private static final DeviceKernel IDCT = new DeviceKernel(PIXELS, "jpeg_idct", 128);
  private static final DeviceKernel ASSEMBLE = new DeviceKernel(PIXELS, "jpeg_assemble", 128);

  /** Null if the file is for the host. */
  static @Nullable DeviceJpeg of(byte[] file, JpegHeader header) {
    McuGrid grid = header.colors().hasLuma() ? McuGrid.of(header.frame()) : null;
    BaselineScan scan = grid == null ? null : BaselineScan.read(file, header.frame());
    if (grid == null || scan == null) {
      return null;
    }
    int intervals =
        scan.restartInterval() == 0 ? 1 : (int) Recorder.parts(grid.mcus(), scan.restartInterval());
    EntropyStream stream = new EntropyStream(file, scan.start(), intervals);
    return stream.isPlausible() ? new DeviceJpeg(grid, scan, stream, header.orientation()) : null;
  }

  @Override
  public void record(Plane output, Recorder recorder) {
    int components = Math.min(output.shape().channels(), grid.components().size());
    int keptPerMcu = grid.blocksOfFirst(components);
    Span doubt = recorder.doubt();
    Span coefficients = decodeEntropy(keptPerMcu, doubt, recorder);

    boolean direct = output.shape().channels() == 1 && orientation == Orientation.UPRIGHT;
    Plane[] planes = new Plane[components];
    for (int i = 0; i < components; i++) {
      Shape shape = grid.samples(i);
      char[] steps = scan.components().get(i).steps();
      planes[i] = direct ? output : recorder.scratch(shape);
      recorder.launch(
          IDCT,
          Recorder.parts(
              Recorder.parts(shape.width(), 8) * Recorder.parts(shape.height(), 8),
              BLOCKS_PER_GROUP),
          planes[i],
          coefficients.plus((long) grid.blocksOfFirst(i) * BLOCK_BYTES),
          recorder.upload(BLOCK_BYTES, (out, position) -> writeSteps(steps, out, position)),
          doubt,
          grid.components().get(i).across(),
          grid.components().get(i).down(),
          grid.mcusAcross(),
          keptPerMcu);
    }
    if (!direct) {
      assemble(planes, output, recorder);
    }
  }

  /** Gives the kept blocks of each MCU, in the order of the scan. */
  private Span decodeEntropy(int keptPerMcu, Span doubt, Recorder recorder) {
    int components = grid.components().size();
    int pieces = stream.mostPieces();
    long blocks = (long) grid.mcus() * keptPerMcu;
    Span coefficients = recorder.scratch(blocks * BLOCK_BYTES);
    Span uploaded = recorder.upload(stream.bytes(), stream::write);
    Object[] scanFields = {
      uploaded,
      uploaded.plus(EntropyStream.PIECES_OFFSET),
      uploaded.plus(stream.dataOffset()),
      recorder.upload(2L * components * HuffmanTable.BYTES, this::writeCodes),
      recorder.scratch(2L * Integer.BYTES * pieces),
      recorder.scratch(4L * Integer.BYTES * pieces),
      coefficients,
      doubt,
      components,
      grid.blocksOfFirst(components),
      grid.componentOfEachBlock(),
      keptPerMcu,
      grid.mcus(),
      scan.restartInterval() == 0 ? grid.mcus() : scan.restartInterval()
    };
    recorder.launch(CLEAR, Recorder.parts(blocks, CLEARED_PER_GROUP), scanFields);
    recorder.launch(SYNCHRONISE, Recorder.parts(pieces, PIECES_PER_GROUP - LEAD_IN), scanFields);
    recorder.launch(SETTLE, 1, scanFields);
    recorder.launch(COEFFICIENTS, Recorder.parts(pieces, PIECES_PER_GROUP), scanFields);
    return coefficients;
  }

  private void assemble(Plane[] planes, Plane output, Recorder recorder) {
    int blue = Math.min(1, planes.length - 1);
    int red = planes.length - 1;
    recorder.launch(
        ASSEMBLE,
        Recorder.parts(output.shape().pixels(), PIXELS_PER_GROUP),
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
        orientation.mirrorsX() ? 1 : 0,
        orientation.mirrorsY() ? 1 : 0,
        orientation.swapsAxes() ? 1 : 0);
  }

  private void writeCodes(ByteBuffer out, int position) {
    int at = position;
    for (BaselineScan.Tables tables : scan.components()) {
      tables.dc().write(out, at);
      tables.ac().write(out, at + HuffmanTable.BYTES);
      at += 2 * HuffmanTable.BYTES;
    }
  }

  private static void writeSteps(char[] steps, ByteBuffer out, int position) {
    for (int i = 0; i < steps.length; i++) {
      out.putChar(position + i * Character.BYTES, steps[i]);
    }
  }
}
