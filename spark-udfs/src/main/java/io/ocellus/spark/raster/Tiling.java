package io.ocellus.spark.raster;

import io.ocellus.codec.DecodeMode;
import io.ocellus.device.Recorder;
import io.ocellus.graph.PixelLimit;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How rasters are cut into tiles, and read in blocks of them. */
public record Tiling(int size, int overlap, int level, long maxPixels) implements Serializable {
  /**
   * The tiles of one file that are read together.
   *
   * @param area that of its tiles, without their overlap
   * @param error why the file has no tiles
   */
  public record Block(Listed file, Box bounds, Box area, long bytes, @Nullable String error)
      implements Serializable {}

  /** Jobs resume by the numbers of their parts, so these cannot change. */
  private static final long BLOCK_BYTES = 32 << 20;

  /** Each block of a strip decodes all of it. */
  private static final long STRIPED_BLOCK_BYTES = 96 << 20;

  private static final int MOST_BLOCKS_IN_A_PART = 256;

  /** The driver holds them all. */
  private static final int MOST_BLOCKS_OF_A_FILE = 1 << 17;

  private static final Box NOTHING = new Box(0, 0, 0, 0);

  /** A file that cannot be opened has one, with its error. */
  public List<Block> blocks(Listed file) {
    try {
      return blocks(file, Raster.open(file, level, maxPixels));
    } catch (ImageException e) {
      return List.of(failed(file, e.getMessage()));
    }
  }

  public static boolean skips(Listed file) {
    return file.kind() == Kind.SIDECAR || file.kind() == Kind.LITTER;
  }

  public static Block failed(Listed file, @Nullable String error) {
    return new Block(file, NOTHING, NOTHING, 0, error);
  }

  public List<Block> blocks(Listed file, Raster raster) {
    Box bounds = raster.bounds();
    Shape piece = raster.piece();
    int outerWidth = (int) Math.min(bounds.width(), size + 2L * overlap);
    int outerHeight = (int) Math.min(bounds.height(), size + 2L * overlap);
    new PixelLimit(maxPixels).require(outerWidth, outerHeight);
    boolean isStriped = piece.width() >= bounds.width();
    long pixels = (isStriped ? STRIPED_BLOCK_BYTES : BLOCK_BYTES) / piece.pixelBytes();
    int across =
        inTiles(
            Math.max(
                isStriped ? pixels / outerHeight : (long) Math.sqrt((double) pixels),
                isWhole(piece, bounds) ? bounds.width() + size - 1L : 0));
    int down =
        inTiles(
            Math.max(
                BLOCK_BYTES / piece.pixelBytes() / Math.min(across, bounds.width()),
                isWhole(piece, bounds) ? bounds.height() + size - 1L : 0));
    if (Recorder.parts(bounds.width(), across) * Recorder.parts(bounds.height(), down)
        > MOST_BLOCKS_OF_A_FILE) {
      throw new ImageException(
          "the raster of %dx%d is beyond the limit of about 4 TB of pixels"
              .formatted(bounds.width(), bounds.height()));
    }
    return bounds
        .grid(across, down)
        .map(
            area ->
                new Block(
                    file,
                    bounds,
                    area,
                    (long) area.width() * area.height() * piece.pixelBytes(),
                    null))
        .toList();
  }

  /** Neighbours share a part until it has about as many pixels as a large block. */
  public static <T> List<List<T>> parts(List<T> blocks, ToLongFunction<T> bytes) {
    List<List<T>> parts = new ArrayList<>();
    long held = 0;
    for (T block : blocks) {
      if (parts.isEmpty()
          || held + bytes.applyAsLong(block) > BLOCK_BYTES
          || parts.get(parts.size() - 1).size() == MOST_BLOCKS_IN_A_PART) {
        parts.add(new ArrayList<>());
        held = 0;
      }
      parts.get(parts.size() - 1).add(block);
      held += bytes.applyAsLong(block);
    }
    return parts;
  }

  /**
   * One tile.
   *
   * @param own its square of the grid
   * @param outer with its overlap
   */
  public record Tile(Box own, Box outer, @Nullable Image image, @Nullable String error) {}

  /** By rows. Where the file is damaged, only the tiles that touch the damage fail. */
  public Iterator<Tile> tiles(Block block, DecodeMode mode, boolean needsPixels) {
    if (block.error() != null) {
      return List.of(new Tile(NOTHING, NOTHING, null, block.error())).iterator();
    }
    Function<Box, @Nullable Image> pixels = needsPixels ? reader(block, mode) : box -> null;
    Iterator<Box> squares = block.area().grid(size).iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return squares.hasNext();
      }

      @Override
      public Tile next() {
        Box own = squares.next();
        Box outer = own.widened(overlap, block.bounds());
        try {
          return new Tile(own, outer, pixels.apply(outer), null);
        } catch (ImageException e) {
          return new Tile(own, outer, null, e.getMessage());
        }
      }
    };
  }

  private Function<Box, @Nullable Image> reader(Block block, DecodeMode mode) {
    try {
      Raster raster = Raster.open(block.file(), level, maxPixels);
      if (!raster.bounds().equals(block.bounds())) {
        throw new ImageException("the file has changed since it was listed");
      }
      return new BlockPixels(raster, block.area().widened(overlap, block.bounds()), mode)::of;
    } catch (ImageException e) {
      return box -> {
        throw e;
      };
    }
  }

  private static boolean isWhole(Shape piece, Box bounds) {
    return piece.width() >= bounds.width() && piece.height() >= bounds.height();
  }

  /** A length of whole tiles, and of at least one. */
  private int inTiles(long length) {
    return (int) Math.max(size, Math.min(length, Integer.MAX_VALUE) / size * size);
  }
}
