package io.ocellus.ops.hash;

import static io.ocellus.function.Parameter.image;

import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Image;
import io.ocellus.ops.point.Gray;
import io.ocellus.ops.resize.Method;
import io.ocellus.ops.resize.Resize;
import io.ocellus.ops.resize.Sizing;
import io.ocellus.value.Type;
import java.nio.ByteBuffer;

/** Reads a 32x32 gray image as 64 bits: which of its lowest frequencies are above their median. */
public record PerceptualHash() implements ValueOperator {
  private static final int SIDE = 32;

  public static final FunctionSpec IMG_PHASH =
      FunctionSpec.of(Family.MEASURES, "img_phash", image())
          .summary(
              "A 64-bit perceptual hash of 1, 3 or 4 channels of u8. `bit_count(a ^ b)` is the"
                  + " distance: a few bits for copies of one photo, and about 32 for different ones.")
          .example("img_phash(content)")
          .timedAs("img_phash(bgr)")
          .gives(
              Type.Scalar.LONG,
              call ->
                  new Symbol.Reading(
                      new PerceptualHash(),
                      call.apply(
                          new Resize("img_phash", Method.AREA, Sizing.EXACT),
                          call.apply(new Gray("img_phash"), call.image()),
                          SIDE,
                          SIDE)));

  /** Hashes that users have stored depend on these cosines of 12 bits. */
  private static final Spectrum SPECTRUM = new Spectrum(SIDE, 0, 8, 12, 0);

  @Override
  public Type gives() {
    return Type.Scalar.LONG;
  }

  @Override
  public Long read(Image gray) {
    return ByteBuffer.wrap(Bits.aboveMedian(SPECTRUM.of(gray))).getLong();
  }
}
