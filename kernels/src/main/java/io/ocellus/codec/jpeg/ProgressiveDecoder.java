package io.ocellus.codec.jpeg;

import io.ocellus.codec.jpeg.Progression.Scan;
import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.device.Work;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a progressive JPEG. One file is slower on a GPU than on a core, but a batch's files are
 * decoded side by side while the host prepares the next batch.
 *
 * @param scans the first scans, and then the refining ones by chain
 */
record ProgressiveDecoder(byte[] file, McuGrid grid, List<char[]> steps, List<Scan> scans)
    implements EntropyDecoder {
  /** The kernel counts bits in 32. */
  private static final int MOST_BYTES = 256 << 20;

  /**
   * Writers go over a block about six times. Hundreds of empty scans would only hold up the device.
   */
  private static final int MOST_PASSES = 32;

  /** Of the scans that one item skims in turn: their bytes, and two for each block. */
  private static final int LONGEST_WALK = 8 << 20;

  private static final int FEW_BLOCKS = 1 << 19;

  /** What can be read past the data: a stretch of 4,096 bits, a block of 63 symbols, two words. */
  private static final int READ_AHEAD = 512 + 288;

  /** The size of the struct {@code Scan} in {@code progressive.cl}. */
  private static final int SCAN_INTS = 13 + 2 * McuGrid.MOST_BLOCKS_PER_MCU;

  private static final DeviceKernel KERNEL =
      new DeviceKernel(
          DeviceKernel.program(ProgressiveDecoder.class, "huffman.cl", "bands.cl", "progressive.cl")
              .define("MOST_CODES", 3),
          "jpeg_progressive",
          256);

  /** Null if the file is for the host. */
  static @Nullable ProgressiveDecoder of(byte[] file, McuGrid grid) {
    Progression progression =
        file.length > MOST_BYTES ? null : Progression.read(file, grid.components());
    if (progression == null
        || progression.scans().size() > Frame.mostScans(grid.width(), grid.height())) {
      return null;
    }
    List<Scan> scans =
        progression.scans().stream()
            .sorted(Comparator.comparing(Scan::isRefining).thenComparingInt(Scan::chain))
            .toList();
    ProgressiveDecoder decoder = new ProgressiveDecoder(file, grid, progression.steps(), scans);
    long blocks = (long) grid.mcus() * grid.blocksOfFirst(grid.components().size());
    long scanned = scans.stream().mapToLong(decoder::blocks).sum();
    boolean isLong =
        decoder.launches().stream()
            .anyMatch(borders -> decoder.longestWalk(borders) > LONGEST_WALK);
    return isLong || scanned > Math.max(FEW_BLOCKS, MOST_PASSES * blocks) ? null : decoder;
  }

  @Override
  public char[] steps(int component) {
    return steps.get(component);
  }

  /** All components are decoded, since a fault in any makes the file bad. */
  @Override
  public Coefficients record(int wanted, Recorder recorder) {
    recorder.beginSlowDecode();
    Coefficients coefficients = Coefficients.zeros(grid, grid.components().size(), recorder);
    long bytes = (long) dataOffset() + READ_AHEAD;
    for (Scan scan : scans) {
      bytes +=
          scan.codes().size() * (long) HuffmanTable.BYTES + Span.aligned(scan.end() - scan.start());
    }
    Span uploaded = recorder.upload(bytes, this::write);
    for (int[] borders : launches()) {
      recorder.launch(
          KERNEL,
          Work.serial(borders.length - 1, longestWalk(borders), LONGEST_WALK),
          recorder.upload(borders.length, i -> borders[i]),
          uploaded,
          coefficients.span(),
          coefficients.doubt(),
          grid.mcusAcross(),
          coefficients.blocksPerMcu());
    }
    return coefficients;
  }

  /**
   * For each launch, where its work-groups' scans begin and end. First scans need no other, so each
   * has a group; then each chain of refining scans has one.
   */
  private List<int[]> launches() {
    int firsts = (int) scans.stream().filter(scan -> !scan.isRefining()).count();
    int[] alone = IntStream.rangeClosed(0, firsts).toArray();
    int[] chains =
        IntStream.rangeClosed(firsts, scans.size())
            .filter(
                i ->
                    i == firsts
                        || i == scans.size()
                        || scans.get(i).chain() != scans.get(i - 1).chain())
            .toArray();
    return firsts == scans.size() ? List.of(alone) : List.of(alone, chains);
  }

  private long longestWalk(int[] borders) {
    long longest = 0;
    for (int group = 1; group < borders.length; group++) {
      long walk = 0;
      for (Scan scan : scans.subList(borders[group - 1], borders[group])) {
        walk += scan.end() - scan.start() + 2 * blocks(scan);
      }
      longest = Math.max(longest, walk);
    }
    return longest;
  }

  private int dataOffset() {
    return scans.size() * SCAN_INTS * Integer.BYTES;
  }

  /** Writes the scans' structs, and after them each scan's codes and data. */
  private void write(ByteBuffer buffer, int position) {
    ByteBuffer out =
        buffer.slice(position, buffer.limit() - position).order(ByteOrder.LITTLE_ENDIAN);
    int at = dataOffset();
    for (Scan scan : scans) {
      int codes = at;
      for (HuffmanTable code : scan.codes()) {
        code.write(out, at);
        at += HuffmanTable.BYTES;
      }
      Unstuffed copy = Unstuffed.copy(file, scan.start(), out, at);
      if (copy.marker() != scan.end()) {
        throw Unstuffed.brokenOff();
      }
      out.putInt(at).putInt(at + copy.bytes()).putInt(codes).putInt(scan.codes().size());
      out.putInt(scan.first()).putInt(scan.last()).putInt(scan.isRefining() ? 1 : 0);
      out.putInt(scan.shift()).putInt((int) blocks(scan));
      writeLayout(scan, out);
      at += (int) Span.aligned(copy.bytes());
    }
  }

  private void writeLayout(Scan scan, ByteBuffer out) {
    int first = scan.components().get(0);
    out.putInt(scan.components().size() == 1 ? grid.blocksAcross(first) : 0);
    out.putInt(grid.components().get(first).across()).putInt(grid.components().get(first).down());
    int[] places = new int[2 * McuGrid.MOST_BLOCKS_PER_MCU];
    int count = 0;
    for (int code = 0; code < scan.components().size(); code++) {
      int component = scan.components().get(code);
      for (int place = grid.blocksOfFirst(component);
          place < grid.blocksOfFirst(component + 1);
          place++) {
        places[McuGrid.MOST_BLOCKS_PER_MCU + count] = code;
        places[count++] = place;
      }
    }
    out.putInt(count);
    Arrays.stream(places).forEach(out::putInt);
  }

  /** A lone component's scan leaves out the blocks that only fill up an MCU. */
  private long blocks(Scan scan) {
    if (scan.components().size() == 1) {
      return grid.blocks(scan.components().get(0));
    }
    return scan.components().stream()
            .mapToLong(i -> grid.blocksOfFirst(i + 1) - grid.blocksOfFirst(i))
            .sum()
        * grid.mcus();
  }
}
