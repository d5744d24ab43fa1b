package io.ocellus.ops.hash;

import static io.ocellus.function.Parameter.image;

import io.ocellus.function.Arguments;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.function.Symbol;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.graph.HostFunction;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.value.Composite;
import io.ocellus.value.Type;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/** Reads a {@link PdqGrid} as the hashes of the picture's eight turns and flips, and a quality. */
public record Pdq() implements ValueOperator {
  public static final int BYTES = 32;
  public static final int TURNS = 8;

  private static final Type TYPE =
      new Type.Struct(
          new Type.Field("hashes", Type.BYTES),
          new Type.Field("quality", Type.Scalar.INT),
          new Type.Field("pixels", Type.Scalar.LONG));

  public static final FunctionSpec IMG_PDQ =
      FunctionSpec.of(Family.MEASURES, "img_pdq", image())
          .summary(
              "`struct<hashes, quality, pixels>`. The first two are those of `pdqhash.compute_dihedral`."
                  + " `hashes` has 32 bytes for each of the picture's eight turns and flips, and starts with"
                  + " `img_hash(img)`. `quality` is from 0 to 100, and below 50 the picture is too"
                  + " plain for its hash to tell it from others. Unlike the library's, it is 0 for"
                  + " plain stripes, whose hash is empty. `pixels` is the width times the height.")
          .example("img_pdq(content).quality")
          .timedAs("img_pdq(bgr)")
          .gives(TYPE, Pdq::lower);

  private static final int FREQUENCIES = 16;
  private static final int BITS = FREQUENCIES * FREQUENCIES;
  private static final Spectrum SPECTRUM = new Spectrum(PdqGrid.SIDE, 1, FREQUENCIES, 24, 24);

  /** The reference's scale: so many percent of contrast between neighbours make one point. */
  private static final int CONTRAST_PER_POINT = 90;

  private record Hashes(byte[] all, int quality) {}

  private record Result(Hashes hashes, Shape shape) implements Composite {
    @Override
    public List<Object> fields() {
      return List.of(hashes.all(), hashes.quality(), shape.pixels());
    }
  }

  private static final HostFunction WITH_SIZE =
      new HostFunction.Typed(
          List.of(Hashes.class, Shape.class),
          TYPE,
          values -> new Result((Hashes) values[0], (Shape) values[1]));

  /** In the reference's order. Each flips the picture first, and then swaps its axes. */
  private enum Turn {
    NONE(false, false, false),
    LEFT(false, true, true),
    HALF(true, true, false),
    RIGHT(true, false, true),
    UPSIDE_DOWN(true, false, false),
    MIRROR(false, true, false),
    DIAGONAL(false, false, true),
    OTHER_DIAGONAL(true, true, true);

    private final boolean flipsLines;
    private final boolean flipsColumns;
    private final boolean swapsAxes;

    Turn(boolean flipsLines, boolean flipsColumns, boolean swapsAxes) {
      this.flipsLines = flipsLines;
      this.flipsColumns = flipsColumns;
      this.swapsAxes = swapsAxes;
    }

    /** A flip negates the odd frequencies, which have even indices. The last term comes first. */
    byte[] hash(long[] terms) {
      long[] turned = new long[BITS];
      for (int v = 0; v < FREQUENCIES; v++) {
        for (int u = 0; u < FREQUENCIES; u++) {
          boolean negates = (flipsLines && v % 2 == 0) != (flipsColumns && u % 2 == 0);
          int place = swapsAxes ? u * FREQUENCIES + v : v * FREQUENCIES + u;
          turned[BITS - 1 - place] = (negates ? -1 : 1) * terms[v * FREQUENCIES + u];
        }
      }
      return Bits.aboveMedian(turned);
    }
  }

  static byte[] hash(Image grid) {
    return Turn.NONE.hash(SPECTRUM.of(grid));
  }

  @Override
  public Type gives() {
    return new Type.Host(Hashes.class);
  }

  @Override
  public Object read(Image grid) {
    long[] terms = SPECTRUM.of(grid);
    ByteBuffer hashes = ByteBuffer.allocate(TURNS * BYTES);
    for (Turn turn : Turn.values()) {
      hashes.put(turn.hash(terms));
    }
    // Half of the bits are set, unless terms tie at the median because the picture lacks them.
    boolean hasTies = BitSet.valueOf(hashes.slice(0, BYTES)).cardinality() < BITS / 2;
    return new Hashes(hashes.array(), hasTies ? 0 : quality(grid));
  }

  private static Symbol lower(Arguments call) {
    GraphBuilder graph = call.graph();
    int hashes = graph.read(new Pdq(), call.apply(new PdqGrid("img_pdq"), call.image()).node());
    return new Symbol.Computed(
        graph.call(WITH_SIZE, hashes, graph.shape(call.image().node())), call.image().origin());
  }

  private static int quality(Image grid) {
    int side = PdqGrid.SIDE;
    int sum = 0;
    for (int line = 0; line < side && sum < 100 * CONTRAST_PER_POINT; line++) {
      for (int i = 1; i < side; i++) {
        sum += contrast(grid, line * side + i, 1) + contrast(grid, i * side + line, side);
      }
    }
    return Math.min(sum / CONTRAST_PER_POINT, 100);
  }

  /** In whole percent of white. */
  private static int contrast(Image grid, int at, int step) {
    return Math.abs(Samples.at(grid, at) - Samples.at(grid, at - step)) / (PdqGrid.WHITE / 100);
  }
}
