package io.ocellus.ops.hash;

import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Work;
import io.ocellus.graph.Download;
import io.ocellus.graph.Graph;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.graph.Load;
import io.ocellus.graph.Operator;
import io.ocellus.image.Bytes;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.runtime.ProgramSource;
import java.util.List;

/**
 * Compares every query with every target. Both inputs are lines of 256-bit hashes, and the number
 * is a distance in bits. The output has a bit for each query and <i>tile</i> of targets, which is
 * set if the tile holds a hash within the distance. Unlike a list of pairs, that cannot overflow.
 */
public record NearTiles() implements Operator {
  /** The host searches a marked tile again, so a larger one costs more for each match. */
  public static final int TILE = 256;

  /** An item keeps so many queries in registers, and loads each target once for them all. */
  private static final int ITEM_QUERIES = 4;

  private static final int GROUP_ITEMS = 128;
  private static final int GROUP_QUERIES = GROUP_ITEMS * ITEM_QUERIES;

  /** A line of the output has a word for each query. */
  private static final int LINE_TARGETS = Integer.SIZE * TILE;

  private static final int PAIR_STEPS = 4;

  private static final ProgramSource PROGRAM =
      DeviceKernel.program(NearTiles.class, "near_tiles.cl")
          .define("TILE", TILE)
          .define("ITEM_QUERIES", ITEM_QUERIES)
          .define("GROUP_QUERIES", GROUP_QUERIES);

  /** Gets a query's index, and that of the first target of a tile that is near it. */
  public interface Visitor {
    void visit(int query, int firstTarget);
  }

  /** Its inputs are the queries and the targets, and its output is the image of marks. */
  public static Graph graph(int distance) {
    GraphBuilder graph = new GraphBuilder();
    int marks =
        graph.apply(
            new NearTiles(),
            graph.image(new Load(), graph.input(0)),
            graph.image(new Load(), graph.input(1)),
            graph.constant(distance));
    graph.output(graph.read(new Download(), marks));
    return graph.build();
  }

  /** Hashes that lie end to end, as an input. */
  public static Image line(byte[] hashes) {
    return new Image(new Shape(hashes.length / Pdq.BYTES, 1, Pdq.BYTES, Depth.U8), hashes);
  }

  public static void forEachMark(Image output, Visitor visitor) {
    int queries = output.shape().width();
    for (int at = 0; at < output.shape().pixels(); at++) {
      int word = Bytes.getInt(output.data(), at * Integer.BYTES);
      for (; word != 0; word &= word - 1) {
        visitor.visit(
            at % queries, at / queries * LINE_TARGETS + Integer.numberOfTrailingZeros(word) * TILE);
      }
    }
  }

  /**
   * The first target in a range that is within the distance of a query, or else the range's end.
   */
  public static int next(
      byte[] queries, int query, byte[] targets, int from, int to, int distance) {
    long a = word(queries, query, 0);
    long b = word(queries, query, 1);
    for (int target = from; target < to; target++) {
      long first = a ^ word(targets, target, 0);
      long second = b ^ word(targets, target, 1);
      // One count gives a lower bound, which rules out nearly all pairs.
      if (Long.bitCount(first | second) <= distance
          && Long.bitCount(first)
                  + Long.bitCount(second)
                  + Long.bitCount(word(queries, query, 2) ^ word(targets, target, 2))
                  + Long.bitCount(word(queries, query, 3) ^ word(targets, target, 3))
              <= distance) {
        return target;
      }
    }
    return to;
  }

  @Override
  public Shape shape(List<Shape> inputs, double[] numbers) {
    int lines = (int) Recorder.parts(inputs.get(1).width(), LINE_TARGETS);
    return new Shape(inputs.get(0).width(), lines, 1, Depth.S32);
  }

  @Override
  public void onHost(List<Image> inputs, double[] numbers, Image output) {
    byte[] queries = inputs.get(0).data();
    byte[] targets = inputs.get(1).data();
    int width = output.shape().width();
    int count = inputs.get(1).shape().width();
    for (int from = 0; from < count; from += TILE) {
      int to = Math.min(from + TILE, count);
      for (int query = 0; query < width; query++) {
        if (next(queries, query, targets, from, to, (int) numbers[0]) < to) {
          int at = (from / LINE_TARGETS * width + query) * Integer.BYTES;
          int mark = 1 << (from % LINE_TARGETS / TILE);
          Bytes.putInt(output.data(), at, Bytes.getInt(output.data(), at) | mark);
        }
      }
    }
  }

  @Override
  public void onDevice(List<Plane> inputs, double[] numbers, Plane output, Recorder recorder) {
    Shape shape = output.shape();
    recorder.launch(
        new DeviceKernel(PROGRAM, "near_tiles", GROUP_ITEMS),
        new Work(
            Recorder.parts(shape.width(), GROUP_QUERIES) * shape.height(),
            (long) GROUP_QUERIES * LINE_TARGETS * PAIR_STEPS),
        inputs.get(0),
        inputs.get(1),
        output,
        (int) numbers[0]);
  }

  private static long word(byte[] hashes, int hash, int index) {
    return Bytes.getLong(hashes, hash * Pdq.BYTES + index * Long.BYTES);
  }
}
