package io.ocellus.codec.jpeg;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;

/**
 * A JPEG's blocks on the device, MCU by MCU, each in zigzag order.
 *
 * @param blocksPerMcu how many of an MCU's first blocks are kept
 * @param doubt set by a kernel that would not give libjpeg's result
 */
record Coefficients(Span span, int blocksPerMcu, Span doubt) {
  static final int BLOCK_BYTES = 64 * Short.BYTES;

  private static final int CLEARED_PER_GROUP = 512;
  private static final DeviceKernel CLEAR =
      new DeviceKernel(
          DeviceKernel.program(Coefficients.class, "clear.cl")
              .define("CLEARED_PER_GROUP", CLEARED_PER_GROUP),
          "jpeg_clear",
          128);

  static Coefficients zeros(McuGrid grid, int components, Recorder recorder) {
    int blocksPerMcu = grid.blocksOfFirst(components);
    int blocks = grid.mcus() * blocksPerMcu;
    Coefficients zeros =
        new Coefficients(
            recorder.scratch((long) blocks * BLOCK_BYTES), blocksPerMcu, recorder.doubt());
    recorder.launch(
        CLEAR, Recorder.parts(blocks, CLEARED_PER_GROUP), zeros.span, blocks, zeros.doubt);
    return zeros;
  }
}
