package io.ocellus.graph;

import io.ocellus.runtime.DeviceBuffer;

/** The bytes of a {@link Held} value, which stay where they are until this is closed. */
public sealed interface Loan extends AutoCloseable {
  /** It may be called from any thread, but only once. */
  @Override
  void close();

  /** On the heap. */
  record OnHost(byte[] bytes) implements Loan {
    @Override
    public void close() {}
  }

  /** In a batch's arena. */
  record OnDevice(DeviceBuffer buffer, long offset, Runnable giveBack) implements Loan {
    @Override
    public void close() {
      giveBack.run();
    }
  }
}
