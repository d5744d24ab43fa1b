package io.ocellus.runtime;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A tensor of one to four dimensions somewhere in a buffer. The first axis varies fastest and is
 * dense.
 *
 * @param offset of the first element, in bytes
 */
public record TensorView(long offset, List<Axis> axes) {
  /**
   * One dimension. Elements from {@code validStart} up to {@code validEnd} hold meaningful values.
   *
   * @param stride in bytes
   */
  public record Axis(int size, long stride, int validStart, int validEnd) {
    public Axis {
      Objects.checkFromToIndex(validStart, validEnd, size);
    }
  }

  public TensorView {
    axes = List.copyOf(axes);
    if (axes.isEmpty() || axes.size() > 4) {
      throw new IllegalArgumentException("a tensor has 1 to 4 dimensions, not " + axes.size());
    }
  }

  /** A view, all valid, whose rows (runs along the first axis) start at multiples of alignment. */
  public static TensorView of(long offset, int elementBytes, int rowAlignment, int... shape) {
    List<Axis> axes = new ArrayList<>(shape.length);
    long stride = elementBytes;
    for (int size : shape) {
      axes.add(new Axis(size, stride, 0, size));
      stride = (stride * size + rowAlignment - 1) / rowAlignment * rowAlignment;
    }
    return new TensorView(offset, axes);
  }

  public long stride(int axis) {
    return axes.get(axis).stride();
  }

  /** The part of the tensor from {@code start} along an axis, over the same memory. */
  public TensorView slice(int axis, int start, int size) {
    Axis old = axes.get(axis);
    Objects.checkFromIndexSize(start, size, old.size());
    int validStart = Math.min(Math.max(old.validStart() - start, 0), size);
    int validEnd = Math.min(Math.max(old.validEnd() - start, validStart), size);
    return with(
        offset + start * old.stride(), axis, new Axis(size, old.stride(), validStart, validEnd));
  }

  /** The same tensor with a margin along an axis taken out of its valid region. */
  public TensorView shrinkValid(int axis, int before, int after) {
    Axis old = axes.get(axis);
    int validStart = Math.min(old.validStart() + before, old.validEnd());
    int validEnd = Math.max(old.validEnd() - after, validStart);
    return with(offset, axis, new Axis(old.size(), old.stride(), validStart, validEnd));
  }

  /** Gathers the elements into a dense array. */
  public void read(ByteBuffer buffer, byte[] dense) {
    copyRows(axes.size() - 1, offset, 0, (at, to, bytes) -> buffer.get(at, dense, to, bytes));
  }

  /** Scatters a dense array over the elements. */
  public void write(ByteBuffer buffer, byte[] dense) {
    copyRows(axes.size() - 1, offset, 0, (at, from, bytes) -> buffer.put(at, dense, from, bytes));
  }

  private interface RowCopy {
    void copy(int bufferPosition, int densePosition, int bytes);
  }

  /** Returns the dense position after the rows. */
  private int copyRows(int axis, long position, int densePosition, RowCopy copy) {
    Axis along = axes.get(axis);
    if (axis == 0) {
      int bytes = Math.toIntExact(along.size() * along.stride());
      copy.copy(Math.toIntExact(position), densePosition, bytes);
      return densePosition + bytes;
    }
    int next = densePosition;
    for (int i = 0; i < along.size(); i++) {
      next = copyRows(axis - 1, position + i * along.stride(), next, copy);
    }
    return next;
  }

  private TensorView with(long newOffset, int axis, Axis replacement) {
    List<Axis> changed = new ArrayList<>(axes);
    changed.set(axis, replacement);
    return new TensorView(newOffset, changed);
  }
}
