package io.ocellus.schedule;

import io.ocellus.device.Delivery;
import io.ocellus.device.DeviceKernel;
import io.ocellus.device.Plane;
import io.ocellus.device.Recorder;
import io.ocellus.device.Span;
import io.ocellus.device.Work;
import io.ocellus.graph.Held;
import io.ocellus.graph.Loan;
import io.ocellus.graph.Operator;
import io.ocellus.graph.Promise;
import io.ocellus.graph.StoredImage;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.schedule.Block.Region;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** All that one stage needs on the device: its memory, its uploads and its launches. */
public final class DevicePlan extends Plan implements Recorder {
  /** An image in an arena. */
  private record OnDevice(Plane plane, Block block) implements Held {
    @Override
    public Shape shape() {
      return plane.shape();
    }

    @Override
    public void keep() {
      block.isKept = true;
    }

    @Override
    public void release() {
      block.release();
    }

    @Override
    public @Nullable Loan lend() {
      Arena arena = block.arena;
      return arena == null || !arena.use()
          ? null
          : new Loan.OnDevice(
              arena.buffer(), block.position + plane.span().offset(), arena::endUse);
    }
  }

  /** Host work that fills a block. It may find that the row's file is bad. */
  private record Upload(Block block, Filler filler) {}

  /** Makes a value of what has come down. */
  private interface Collector {
    Object collect(ByteBuffer mirror, Layout layout);
  }

  /**
   * @param block what comes down with the batch
   */
  private record Read(Block block, Collector collector, Promise promise) {}

  /** An image of an earlier stage that is to come down. */
  record Copy(Block from, Block to) {}

  private final Tables tables;
  private final long launchSteps;
  private final long[] regionBytes = new long[Region.values().length];
  private final List<Block> blocks = new ArrayList<>();
  private final List<Upload> uploads = new ArrayList<>();
  private final List<RowLaunch> launches = new ArrayList<>();
  private final List<Block> doubts = new ArrayList<>();
  private final List<Read> reads = new ArrayList<>();
  private final List<Payload> payloads = new ArrayList<>();
  private final List<Copy> copies = new ArrayList<>();
  private final Set<Block> carried = new LinkedHashSet<>();
  private long tableBytes;
  private int deviceDecodes;
  private int node;
  private int step;
  private boolean decodes;
  private boolean isTooLong;

  /**
   * @param launchSteps the most {@link Work} of one launch
   */
  public DevicePlan(HeapNeed heap, Tables tables, long launchSteps) {
    super(heap);
    this.launchSteps = launchSteps;
    this.tables = tables;
  }

  /** Gives the blocks their offsets, once the stage is planned and it is known which are kept. */
  public void seal() {
    for (Read read : reads) {
      Block block = read.block();
      block.region = block.region == Region.UPLOAD ? Region.UPLOAD : Region.DOWNLOAD;
    }
    for (Block block : blocks) {
      block.region = block.isKept && block.region == Region.SCRATCH ? Region.KEPT : block.region;
      if (block.region != Region.SCRATCH) {
        block.offset = bytes(block.region);
        regionBytes[block.region.ordinal()] += block.bytes;
      }
    }
    launches.sort(Comparator.comparing(RowLaunch::key, RowLaunch.ORDER));
    regionBytes[Region.SCRATCH.ordinal()] = Liveness.place(this, launches);
  }

  /** For a benchmark, before {@link #seal}: nothing but files is to come down. */
  public void leaveResultsOnDevice() {
    reads.removeIf(
        read -> payloads.stream().noneMatch(file -> Block.of(file.receipt()).equals(read.block())));
  }

  public long pinnedBytes() {
    return bytes(Region.PAYLOAD)
        + bytes(Region.DOWNLOAD)
        + bytes(Region.UPLOAD)
        + tableBytes
        + (payloads.isEmpty() ? 0 : Integer.BYTES);
  }

  /** Without the images of earlier stages. */
  public long ownDeviceBytes() {
    return bytes(Region.KEPT) + bytes(Region.SCRATCH) + pinnedBytes();
  }

  /**
   * Adds the earlier stages' images that its kernels use to a set, and returns the new ones' bytes.
   */
  public long carryInto(Set<Span.Allocation> others) {
    long bytes = 0;
    for (Block block : carried) {
      bytes += others.add(block) ? block.bytes : 0;
    }
    return bytes;
  }

  public long deviceBytes() {
    return ownDeviceBytes() + (carried.isEmpty() ? 0 : carryInto(new HashSet<>()));
  }

  /** Whether one of its work-groups alone would hold the device for too long. */
  public boolean isTooLong() {
    return isTooLong;
  }

  public int deviceDecodes() {
    return deviceDecodes;
  }

  public int deviceEncodes() {
    return payloads.size();
  }

  /** How much of the pinned buffer's start must come down for its payloads, once it has run. */
  public int payloadEnd(ByteBuffer mirror, Layout layout) {
    int end = 0;
    for (Payload payload : payloads) {
      end = Math.max(end, payload.end(mirror, layout));
    }
    return end;
  }

  /** Decodes and copies into the pinned buffer. */
  public void fill(ByteBuffer mirror, Layout layout) {
    uploads.forEach(
        upload -> upload.filler().fill(mirror, upload.block().position - layout.mirrorStart()));
  }

  /** Whether a kernel doubts the row, once its batch has run. */
  public boolean isDoubted(ByteBuffer mirror, Layout layout) {
    for (Block doubt : doubts) {
      if (mirror.getInt(doubt.position - layout.mirrorStart()) != 0) {
        return true;
      }
    }
    for (Payload payload : payloads) {
      if (payload.end(mirror, layout) == 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void withdraw() {
    reads.forEach(read -> read.promise().withdraw());
  }

  /** Runs the host's operators on what has come down, and returns their values. */
  public Object[] results(ByteBuffer mirror, Layout layout) {
    Object[] values = new Object[reads.size()];
    for (int i = 0; i < values.length; i++) {
      Read read = reads.get(i);
      values[i] = read.promise().fulfil(() -> read.collector().collect(mirror, layout));
    }
    return values;
  }

  @Override
  public boolean reaches(Held image) {
    return image instanceof OnDevice held && held.block().exists();
  }

  @Override
  public Held load(int id, StoredImage stored) {
    begin(id, true);
    Shape shape = stored.shape();
    Plane plane = stored.onDevice(this);
    inputPixels += shape.pixels();
    if (step > 0) {
      deviceDecodes++;
    } else if (stored.isFile()) {
      hostDecodes++;
      // Some files are decoded straight into pinned memory.
      heap.step(shape, stored.hostScratch().plus(Footprint.upTo(shape.bytes())));
    }
    return new OnDevice(plane, Block.of(plane.span()));
  }

  @Override
  public Held apply(int id, Operator operator, List<Held> inputs, double[] numbers, Shape shape) {
    begin(id, false);
    List<Plane> planes = new ArrayList<>(inputs.size());
    for (Held input : inputs) {
      OnDevice image = (OnDevice) input;
      planes.add(image.plane());
      carryIfEarlier(image);
    }
    Plane output = scratch(shape);
    operator.onDevice(planes, numbers, output, this);
    operators++;
    return new OnDevice(output, Block.of(output.span()));
  }

  @Override
  public Promise read(int id, ValueOperator operator, Held held) {
    OnDevice image = (OnDevice) held;
    Shape shape = image.shape();
    shape.requireRoom();
    heap.hold(shape.bytes());
    heap.read(shape, operator);
    heap.drop(shape.bytes());
    begin(id, false);
    Delivery delivery = operator.onDevice(image.plane(), this);
    if (delivery != null) {
      carryIfEarlier(image);
    }
    Read read = delivery == null ? onHost(operator, image) : delivered(delivery);
    reads.add(read);
    operators++;
    return read.promise();
  }

  @Override
  public Span upload(long bytes, Filler filler) {
    Block block = allocate(Region.UPLOAD, bytes);
    uploads.add(new Upload(block, filler));
    return new Span(block, 0);
  }

  @Override
  public void beginSlowDecode() {
    step = RowLaunch.FIRST_SLOW_STEP;
  }

  @Override
  public Span doubt() {
    Block block = allocate(Region.DOWNLOAD, Integer.BYTES);
    doubts.add(block);
    return new Span(block, 0);
  }

  @Override
  public Span scratch(long bytes) {
    return new Span(allocate(Region.SCRATCH, bytes), 0);
  }

  @Override
  public <T> T once(Object key, Supplier<T> maker, ToLongFunction<T> bytes) {
    return tables.get(key, maker, bytes);
  }

  @Override
  public void launch(DeviceKernel kernel, Work work, Object... fields) {
    RowLaunch.Key key = new RowLaunch.Key(node, step++, kernel, decodes);
    isTooLong |= work.steps() > Work.LONGEST_GROUP;
    long most = isTooLong ? work.groups() : Math.max(1, launchSteps / work.steps());
    // A row with more groups than an int holds is too large for any arena, and is never launched.
    for (long first = 0; first < work.groups(); first += most) {
      Work part = new Work(Math.min(most, work.groups() - first), work.steps());
      RowLaunch launch = new RowLaunch(key, (int) first, part, fields);
      launches.add(launch);
      tableBytes += launch.tableBytes();
    }
  }

  long launchSteps() {
    return launchSteps;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean makes(Block block) {
    return block.maker == this;
  }

  long bytes(Region region) {
    return regionBytes[region.ordinal()];
  }

  long tableBytes() {
    return tableBytes;
  }

  List<Block> blocks() {
    return blocks;
  }

  Set<Block> carried() {
    return carried;
  }

  List<Copy> copies() {
    return copies;
  }

  List<RowLaunch> launches() {
    return launches;
  }

  private void carryIfEarlier(OnDevice image) {
    if (!makes(image.block())) {
      carried.add(image.block());
    }
  }

  private Read onHost(ValueOperator operator, OnDevice image) {
    Span span = image.plane().span();
    if (!makes(image.block())) {
      Block copy = allocate(Region.DOWNLOAD, image.block().bytes);
      copies.add(new Copy(image.block(), copy));
      span = new Span(copy, span.offset());
    }
    Span rows = span;
    Collector collector =
        (mirror, layout) -> {
          Image pixels = Image.zeros(image.shape());
          Plane.rowsAt(image.shape(), layout.mirrored(rows)).read(mirror, pixels.data());
          return operator.read(pixels);
        };
    return new Read(Block.of(rows), collector, new Promise());
  }

  private Read delivered(Delivery delivery) {
    if (delivery instanceof Delivery.Pieces pieces) {
      Payload payload =
          new Payload(pieces, new Span(allocate(Region.DOWNLOAD, Payload.RECEIPT_BYTES), 0));
      allocate(Region.PAYLOAD, pieces.capacity());
      payload.record(this);
      payloads.add(payload);
      return new Read(Block.of(payload.receipt()), payload::collect, new Promise());
    }
    Delivery.Whole whole = (Delivery.Whole) delivery;
    return new Read(
        Block.of(whole.span()),
        (mirror, layout) ->
            whole.finish().apply(mirror.slice(layout.mirrored(whole.span()), whole.bytes())),
        new Promise());
  }

  private void begin(int id, boolean isSource) {
    node = id;
    step = 0;
    decodes = isSource;
  }

  private Block allocate(Region region, long bytes) {
    Block block = new Block(this, region, bytes);
    blocks.add(block);
    return block;
  }
}
