package io.ocellus.device;

import io.ocellus.image.Shape;
import io.ocellus.runtime.TensorView;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Takes down one row's work on the device. The batch joins the launches of all its rows. */
public interface Recorder {
  /** Writes a span's bytes. If it finds the row's file bad, the row is run on the host. */
  interface Filler {
    void fill(ByteBuffer buffer, int position);
  }

  /** Memory that the host fills before the batch starts. The buffer is little-endian. */
  Span upload(long bytes, Filler filler);

  default Span upload(byte[] bytes) {
    return upload(bytes.length, (buffer, position) -> buffer.put(position, bytes));
  }

  /** A table of ints. */
  default Span upload(int count, IntUnaryOperator entry) {
    return upload(
        (long) count * Integer.BYTES,
        (buffer, position) -> {
          for (int i = 0; i < count; i++) {
            buffer.putInt(position + i * Integer.BYTES, entry.applyAsInt(i));
          }
        });
  }

  /** An image whose rows of bytes the host fills. */
  default Plane upload(Shape shape, BiConsumer<ByteBuffer, TensorView> filler) {
    return new Plane(
        shape,
        upload(
            Plane.bytes(shape),
            (buffer, position) -> filler.accept(buffer, Plane.rowsAt(shape, position))));
  }

  /** What the maker gives, which is not asked again for the next rows with an equal key. */
  <T> T once(Object key, Supplier<T> maker, ToLongFunction<T> bytes);

  /** A {@code uint} that the row's kernels must set: to 0, or else the row is run on the host. */
  Span doubt();

  /**
   * Device memory that starts with no defined content, and lasts until the last launch that names
   * it.
   */
  Span scratch(long bytes);

  default Plane scratch(Shape shape) {
    return new Plane(shape, scratch(Plane.bytes(shape)));
  }

  /**
   * Runs work-groups of a kernel on this row, after the row's earlier launches have ended. They may
   * be cut into several launches.
   *
   * @param fields of the kernel's row struct, in order: each a Plane, a Span or an Integer. They
   *     are checked against the struct.
   */
  void launch(DeviceKernel kernel, Work work, Object... fields);

  /**
   * Before the first launch of a decode that takes long and leaves the device nearly idle. Half of
   * all batches run those before their other decodes, and half after, so that tasks fill each
   * other's gaps.
   */
  default void beginSlowDecode() {}

  /** For work-groups that do a little, whatever the image and the arguments. */
  default void launch(DeviceKernel kernel, long groups, Object... fields) {
    launch(kernel, Work.of(groups, DeviceKernel.SAMPLES_PER_GROUP), fields);
  }

  /** Runs a kernel that is written with {@code FOR_EACH_SAMPLE}. */
  default void perSample(DeviceKernel kernel, long samples, Object... fields) {
    launch(kernel, parts(samples, DeviceKernel.SAMPLES_PER_GROUP), fields);
  }

  /** How many parts of a size cover a length. */
  static long parts(long length, int size) {
    return (length + size - 1) / size;
  }
}
