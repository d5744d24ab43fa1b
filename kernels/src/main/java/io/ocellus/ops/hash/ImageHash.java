package io.ocellus.ops.hash;

import static io.ocellus.function.Parameter.image;
import static io.ocellus.function.Parameter.word;

import io.ocellus.function.Arguments;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.ops.point.PillowGray;
import io.ocellus.ops.resize.Method;
import io.ocellus.ops.resize.Resize;
import io.ocellus.ops.resize.Sizing;
import io.ocellus.value.Type;
import java.util.stream.IntStream;

/** Reads the small gray picture that a kind of hash starts from as that hash. */
public record ImageHash(Kind kind) implements ValueOperator {
  public static final FunctionSpec IMG_HASH =
      FunctionSpec.of(
              Family.MEASURES,
              "img_hash",
              image(),
              word("method", "pdq", "average", "difference", "perceptual").or("pdq"))
          .summary(
              "A binary hash for finding duplicates, of 1, 3 or 4 channels of u8;"
                  + " alpha is ignored. `pdq` has the 256 bits of Meta's PDQ. The others have the 64"
                  + " bits of `imagehash`'s `average_hash`, `dhash` and `phash`. `hex` gives the"
                  + " digits that those libraries print.")
          .example("hex(img_hash(content))")
          .timedAs("img_hash(bgr)", "img_hash(bgr, 'perceptual')")
          .gives(Type.BYTES, ImageHash::lower);

  private static final int SIDE = 8;
  private static final int BITS = SIDE * SIDE;
  private static final Spectrum SPECTRUM = new Spectrum(4 * SIDE, 0, SIDE, 22, 0);

  /** The methods of {@code img_hash}. */
  public enum Kind {
    PDQ,
    AVERAGE,
    DIFFERENCE,
    PERCEPTUAL
  }

  @Override
  public Type gives() {
    return Type.BYTES;
  }

  @Override
  public byte[] read(Image small) {
    return switch (kind) {
      case PDQ -> Pdq.hash(small);
      case AVERAGE -> {
        int sum = IntStream.range(0, BITS).map(i -> Samples.at(small, i)).sum();
        yield Bits.of(BITS, i -> Samples.at(small, i) * BITS > sum);
      }
      // Each line has one pixel more than it has bits.
      case DIFFERENCE ->
          Bits.of(BITS, i -> Samples.at(small, i + i / SIDE + 1) > Samples.at(small, i + i / SIDE));
      case PERCEPTUAL -> Bits.aboveMedian(SPECTRUM.of(small));
    };
  }

  private static Symbol lower(Arguments call) {
    Kind kind = call.choice("method", Kind.class);
    return new Symbol.Reading(
        new ImageHash(kind),
        switch (kind) {
          case PDQ -> call.apply(new PdqGrid("img_hash"), call.image());
          case AVERAGE -> shrunk(call, SIDE, SIDE);
          case DIFFERENCE -> shrunk(call, SIDE + 1, SIDE);
          case PERCEPTUAL -> shrunk(call, 4 * SIDE, 4 * SIDE);
        });
  }

  private static Symbol.Picture shrunk(Arguments call, int width, int height) {
    return call.apply(
        new Resize("img_hash", Method.PIL_LANCZOS, Sizing.EXACT),
        call.apply(new PillowGray("img_hash"), call.image()),
        width,
        height);
  }
}
