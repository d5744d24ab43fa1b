package io.ocellus.ops.filter;

import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.odd;

import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.WindowTiles;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.image.Border;
import io.ocellus.image.Depth;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import io.ocellus.value.Type;
import java.util.Arrays;
import java.util.List;

/** The mean of a window of odd size, to the nearest. */
public record BoxBlur(int size, Border border) implements Separable {
  public static final FunctionSpec IMG_BOX_BLUR =
      FunctionSpec.of(Family.FILTERS, "img_box_blur", image(), odd("size", 127))
          .summary("`cv2.blur` of u8, u16 or f32.")
          .example("img_box_blur(content, 15)")
          .timedAs("img_box_blur(bgr, 5)", "img_box_blur(bgr, 31)")
          .gives(
              Type.IMAGE,
              call ->
                  call.apply(new BoxBlur(call.integer("size"), Border.REFLECT101), call.image()));

  /** Up to this, a product in float rounds as the exact mean of u8 does. */
  private static final int LARGEST_EXACT = 31;

  /** Up to this, a sum of u8 is below 2^23. */
  private static final int LARGEST_IN_TILES = 181;

  private static final ProgramSource TILES =
      WindowTiles.program(BoxBlur.class, "pairs.cl", "box_tiles.cl");

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    Require.depth("img_box_blur", inputs.get(0), Depth.U8, Depth.U16, Depth.F32);
    return inputs.get(0);
  }

  @Override
  public Filter filter(List<Shape> inputs, double[] numbers, Shape output) {
    boolean isFloat = output.depth() == Depth.F32;
    int[] weights = new int[size];
    Arrays.fill(weights, isFloat ? Float.floatToIntBits(1f / size) : 1);
    boolean isExact = output.depth() == Depth.U8 && size <= LARGEST_EXACT;
    return new Filter(
        Taps.sliding(weights, border, output.width()),
        Taps.sliding(weights, border, output.height()),
        isFloat ? Filter.Arithmetic.FLOAT : Filter.Arithmetic.DIVIDE,
        size * size,
        isExact ? 0 : shareBits(),
        0);
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    ProgramSource passes =
        TILES.define("SHARE", shareBits()).define("IS_SHARE_EXACT", size <= LARGEST_EXACT ? 1 : 0);
    WindowTiles tiles = new WindowTiles(passes, "box_tiles", Depth.U16, 1);
    if (size <= LARGEST_IN_TILES && WindowTiles.takes(output.shape())) {
      tiles.launch(recorder, inputs.get(0), output, size, size, border);
    } else {
      Separable.super.onDevice(inputs, numbers, output, recorder);
    }
  }

  private int shareBits() {
    return Float.floatToIntBits((float) (1.0 / (size * size)));
  }
}
