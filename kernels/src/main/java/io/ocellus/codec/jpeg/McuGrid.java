package io.ocellus.codec.jpeg;

import io.ocellus.device.Recorder;
import io.ocellus.image.Depth;
import io.ocellus.image.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the blocks of an interleaved scan cover the picture. Luma comes first, at full size. */
record McuGrid(int width, int height, List<Frame.Component> components) {
  static final int MOST_BLOCKS_PER_MCU = 10;
  private static final int LONGEST_SIDE = 65500;

  /**
   * Null if libjpeg would refuse the frame or upsample its luma, or if its ids are out of order.
   */
  static @Nullable McuGrid of(Frame frame) {
    Frame.Component luma = frame.components().get(0);
    int lastId = -1;
    for (Frame.Component each : frame.components()) {
      if (each.id() <= lastId
          || !divides(each.across(), luma.across())
          || !divides(each.down(), luma.down())) {
        return null;
      }
      lastId = each.id();
    }
    // A lone component's MCU is one block, whatever its sampling factors say.
    List<Frame.Component> components =
        frame.components().size() > 1
            ? frame.components()
            : List.of(new Frame.Component(luma.id(), 1, 1, luma.quantisationTable()));
    McuGrid grid = new McuGrid(frame.width(), frame.height(), components);
    return grid.blocksOfFirst(components.size()) <= MOST_BLOCKS_PER_MCU
            && Math.max(grid.width, grid.height) <= LONGEST_SIDE
        ? grid
        : null;
  }

  int mcusAcross() {
    return (int) Recorder.parts(width, 8 * components.get(0).across());
  }

  int mcus() {
    return mcusAcross() * (int) Recorder.parts(height, 8 * components.get(0).down());
  }

  /** How many blocks of an MCU belong to its first components. */
  int blocksOfFirst(int count) {
    int blocks = 0;
    for (int i = 0; i < count; i++) {
      blocks += components.get(i).across() * components.get(i).down();
    }
    return blocks;
  }

  /** Two bits for each block of an MCU, from the lowest: its component. */
  int componentOfEachBlock() {
    int bits = 0;
    for (int component = 1; component < components.size(); component++) {
      for (int block = blocksOfFirst(component); block < blocksOfFirst(component + 1); block++) {
        bits |= component << (2 * block);
      }
    }
    return bits;
  }

  /** How many pixels across one sample of a component stands for. */
  int stepX(int component) {
    return components.get(0).across() / components.get(component).across();
  }

  int stepY(int component) {
    return components.get(0).down() / components.get(component).down();
  }

  Shape samples(int component) {
    return new Shape(
        (int) Recorder.parts(width, stepX(component)),
        (int) Recorder.parts(height, stepY(component)),
        1,
        Depth.U8);
  }

  int blocksAcross(int component) {
    return (int) Recorder.parts(width, 8 * stepX(component));
  }

  /** How many of a component's blocks hold samples. */
  long blocks(int component) {
    return blocksAcross(component) * Recorder.parts(height, 8 * stepY(component));
  }

  private static boolean divides(int factor, int largest) {
    return factor >= 1 && largest >= 1 && largest <= 4 && largest % factor == 0;
  }
}
