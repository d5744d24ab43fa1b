package io.ocellus.jobs;

import io.ocellus.image.Shape;
import io.ocellus.jobs.command.Refusal;
import io.ocellus.jobs.deepzoom.Layout;
import io.ocellus.spark.sink.Format;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that cut a job's images into tiles: as its input's rows, or as those of DeepZoom. */
final class TileOptions {
  private static final int DEEPZOOM_TILE = 254;
  private static final int DEEPZOOM_OVERLAP = 1;

  /** A patch of DeepZoom has at least four tiles, which a task holds at once. */
  private static final int LARGEST_DEEPZOOM_TILE = 4096;

  @Option(
      names = "--tile",
      description = "Work on tiles of this side. For deepzoom, the default is 254.")
  private @Nullable Integer tile;

  @Option(
      names = "--overlap",
      description = "Widen each tile by so many pixels. Default: 0, or 1 for deepzoom.")
  private @Nullable Integer overlap;

  /** Whether the job's rows are tiles, of either kind. */
  boolean applyTo(Format format) {
    return tile != null || format == Format.DEEPZOOM;
  }

  void check(Format format) {
    if (!applyTo(format)) {
      if (overlap != null) {
        throw new Refusal("--overlap needs --tile");
      }
      return;
    }
    Layout layout = layout(format);
    int largest = format == Format.DEEPZOOM ? LARGEST_DEEPZOOM_TILE : Shape.LONGEST_SIDE;
    if (layout.tile() < 1
        || layout.tile() > largest
        || layout.overlap() < 0
        || layout.overlap() >= layout.tile()) {
      throw new Refusal(
          "--tile is %d and --overlap %d, but they must be from 1 to %d, and from 0 to less than that"
              .formatted(layout.tile(), layout.overlap(), largest));
    }
  }

  Layout layout(Format format) {
    return new Layout(
        Objects.requireNonNullElse(tile, DEEPZOOM_TILE),
        Objects.requireNonNullElse(overlap, format == Format.DEEPZOOM ? DEEPZOOM_OVERLAP : 0));
  }
}
