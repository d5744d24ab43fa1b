package io.ocellus.codec;

import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An animation's canvas, once some frames have been drawn on it. */
public final class Animation extends WholeImage {
  /** What becomes of a frame's rectangle before the next is drawn. */
  public enum Disposal {
    KEEP,
    CLEAR,
    RESTORE
  }

  /**
   * One picture of an animation.
   *
   * @param blends whether the canvas shows through it
   * @param pixels gives BGRA in the canvas's depth
   */
  public record Cel(
      int left,
      int top,
      int width,
      int height,
      boolean blends,
      Disposal disposal,
      Supplier<Image> pixels) {}

  /**
   * A flat frame of any size takes only a few bytes, so the file's length does not bound the work.
   */
  private static final long MOST_PIXELS_DRAWN = 1L << 30;

  private final List<Cel> cels;
  private final int[] background;

  private Animation(Header header, List<Cel> cels, int[] background) {
    super(header);
    this.cels = cels;
    this.background = background;
  }

  /** Of a header with three or four channels. The background is BGRA. */
  public static Animation at(int index, Header header, List<Cel> cels, int... background) {
    if (index >= cels.size()) {
      throw Annotations.noPage(index, cels.size());
    }
    ImageInfo canvas = header.stored();
    int first = 0;
    for (int i = 0; i <= index; i++) {
      Cel cel = cels.get(i);
      if ((cel.left() | cel.top()) < 0
          || cel.width() < 1
          || cel.height() < 1
          || cel.width() > canvas.width() - cel.left()
          || cel.height() > canvas.height() - cel.top()) {
        throw FormatErrors.damaged("animation", "its frame %d leaves the canvas".formatted(i));
      }
      boolean covers =
          !cel.blends() && cel.width() == canvas.width() && cel.height() == canvas.height();
      first = covers && (i == index || cel.disposal() != Disposal.RESTORE) ? i : first;
    }
    List<Cel> drawn = cels.subList(first, index + 1);
    if (drawn.size() > 1
        && drawn.stream().mapToDouble(cel -> (double) cel.width() * cel.height()).sum()
            > MOST_PIXELS_DRAWN) {
      throw new ImageException(
          "frame %d is drawn over more than %d pixels of earlier frames"
              .formatted(index, MOST_PIXELS_DRAWN));
    }
    return new Animation(header, drawn, background);
  }

  @Override
  public EncodedImage asStored() {
    return new Animation(header.turned(Orientation.UPRIGHT), cels, background);
  }

  @Override
  public Footprint scratch(DecodeMode mode) {
    return super.scratch(mode)
        .plus(Footprint.upTo(2L * header.keptShape().withChannels(4).bytes()));
  }

  @Override
  protected Image decodeStored() {
    Image canvas = Image.zeros(header.keptShape().withChannels(4));
    clear(canvas, 0, 0, canvas.shape());
    for (int i = 0; i < cels.size(); i++) {
      Cel cel = cels.get(i);
      Disposal disposal = i == cels.size() - 1 ? Disposal.KEEP : cel.disposal();
      if (disposal == Disposal.CLEAR) {
        clear(canvas, cel.left(), cel.top(), canvas.shape().withSize(cel.width(), cel.height()));
      } else if (disposal == Disposal.KEEP) {
        Image pixels = cel.pixels().get();
        if (cel.blends()) {
          layOver(pixels, canvas.crop(cel.left(), cel.top(), cel.width(), cel.height()));
        }
        pixels.copyInto(canvas, cel.left(), cel.top());
      }
    }
    return header.keptChannels() == 4 ? canvas : withoutAlpha(canvas);
  }

  private void clear(Image canvas, int left, int top, Shape part) {
    Image line = Image.zeros(part.withSize(part.width(), 1));
    Samples.write(
        IntStream.range(0, part.lineSamples()).map(i -> background[i % 4]).toArray(), line, 0);
    for (int y = 0; y < part.height(); y++) {
      line.copyInto(canvas, left, top + y);
    }
  }

  /** Leaves the result in the upper image. */
  private static void layOver(Image upper, Image lower) {
    long opaque = (1L << upper.shape().depth().bits()) - 1;
    int[] above = new int[upper.shape().lineSamples()];
    int[] below = new int[above.length];
    for (int y = 0; y < upper.shape().height(); y++) {
      Samples.read(upper, y, above, 0);
      Samples.read(lower, y, below, 0);
      for (int at = 0; at < above.length; at += 4) {
        long own = above[at + 3] * opaque;
        long through = below[at + 3] * (opaque - above[at + 3]);
        for (int c = at; c < at + 3 && own < opaque * opaque; c++) {
          above[c] =
              own == 0
                  ? below[c]
                  : (int)
                      ((above[c] * own + below[c] * through + (own + through) / 2)
                          / (own + through));
        }
        above[at + 3] = (int) ((own + through + opaque / 2) / opaque);
      }
      Samples.write(above, upper, y);
    }
  }

  private Image withoutAlpha(Image canvas) {
    Image image = Image.zeros(header.keptShape());
    int bytes = image.shape().pixelBytes();
    for (int i = 0; i < image.shape().pixels(); i++) {
      System.arraycopy(
          canvas.data(), i * canvas.shape().pixelBytes(), image.data(), i * bytes, bytes);
    }
    return image;
  }
}
