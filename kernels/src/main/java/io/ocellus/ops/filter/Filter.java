package io.ocellus.ops.filter;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.device.Work;
import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.nio.ByteOrder;

/**
 * A separable filter: across, then down, then rounded and saturated to the output's depth.
 *
 * @param constant the sample at {@link Border#OUTSIDE}
 */
public record Filter(
    Taps across, Taps down, Arithmetic arithmetic, int first, int second, int constant) {
  /** In the order of the numbers in {@code separable.cl}. */
  public enum Arithmetic {
    /** {@code (sum + first) >> second}. */
    SHIFT,
    /**
     * The sum over {@code first}, to the nearest. Unless {@code second} is 0, the samples {@link
     * #inVectors} are the sum times the float with those bits.
     */
    DIVIDE,
    /** The sum times the float whose bits are {@code first}. */
    SCALE,
    /** That of OpenCV's linear resize, which drops bits after each pass. */
    LINEAR,
    /** As {@link #SHIFT}, after each pass, to u8. */
    PILLOW,
    /** Each pass has 16 bits of fraction, and samples are u16. */
    LONG,
    /** Weights and sums are floats. */
    FLOAT,
    /**
     * Likewise, but the samples {@link #inVectors} add their lines last first. The others are exact
     * if they are u8.
     */
    CUBIC
  }

  /** The samples that one item filters down, as in {@code separable.cl}. */
  private static final int RUN = 4;

  private static final ProgramSource PROGRAM =
      DeviceKernel.program(Filter.class, DeviceKernel.SAMPLES, "separable.cl");

  public static Filter truncating(Taps across, Taps down, int shift, int constant) {
    return new Filter(across, down, Arithmetic.SHIFT, 0, shift, constant);
  }

  public static Filter rounding(Taps across, Taps down, int shift) {
    return new Filter(across, down, Arithmetic.SHIFT, 1 << (shift - 1), shift, 0);
  }

  public static Filter ofFloats(Taps across, Taps down) {
    return new Filter(across, down, Arithmetic.FLOAT, 0, 0, 0);
  }

  /** How many of a line's samples OpenCV's vector code takes, which has roundings of its own. */
  static int inVectors(int samples) {
    return samples & ~7;
  }

  long tableBytes() {
    return (long) Integer.BYTES * (across.entries().length + down.entries().length);
  }

  public void onDevice(Plane input, Plane output, Recorder recorder) {
    Shape shape = output.shape();
    int lanes = shape.channels() == 3 ? 3 : 1;
    ProgramSource program =
        PROGRAM
            .define("LANES", lanes)
            .define("ARITHMETIC", arithmetic.ordinal())
            .define("IN", DeviceKernel.sampleType(input.shape().depth()))
            .define("OUT", DeviceKernel.sampleType(shape.depth()));
    // One more line stands for all that lie outside.
    long sums = shape.lineSamples() * (input.shape().height() + 1L);
    Object[] fields = {
      input,
      output,
      recorder.scratch(sums * (arithmetic == Arithmetic.PILLOW ? 1 : Integer.BYTES)),
      upload(across, recorder),
      upload(down, recorder),
      across.count(),
      down.count(),
      shape.channels(),
      first,
      second,
      constant
    };
    recorder.launch(
        new DeviceKernel(program, "filter_across", 256),
        Work.perSample(sums / lanes, (long) lanes * across.count()),
        fields);
    recorder.launch(
        new DeviceKernel(program, "filter_down", 256),
        Work.perSample(
            Recorder.parts(shape.lineSamples(), RUN) * shape.height(), (long) RUN * down.count()),
        fields);
  }

  public void onHost(Image input, Image output) {
    boolean isColour = input.shape().depth() == Depth.U8 && ColourLines.suit(output.shape());
    if (isColour && arithmetic == Arithmetic.LINEAR) {
      new LinearColourFilter(this, input).run(output);
      return;
    }
    HostFilter<?> filter =
        switch (arithmetic) {
          case LONG -> new LongFilter(this, input);
          case CUBIC -> new WideFilter(this, input);
          case FLOAT -> {
            if (isColour) {
              yield new FloatColourFilter(this, input);
            }
            yield input.shape().depth() == Depth.U8
                ? new FloatFilter(this, input)
                : new WideFilter(this, input);
          }
          case PILLOW ->
              isColour ? new PillowColourFilter(this, input) : new IntegerFilter(this, input);
          default -> new IntegerFilter(this, input);
        };
    filter.run(output);
  }

  private static Span upload(Taps taps, Recorder recorder) {
    int bytes = taps.entries().length * Integer.BYTES;
    return recorder.upload(
        bytes,
        (buffer, position) ->
            buffer
                .slice(position, bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(taps.entries()));
  }
}
