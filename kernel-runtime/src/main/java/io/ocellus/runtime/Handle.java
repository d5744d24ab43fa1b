package io.ocellus.runtime;

import java.util.concurrent.atomic.AtomicInteger;

/** The kinds of OpenCL object, each with a count of those that are not yet released. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Handle {
  CONTEXT,
  QUEUE,
  PROGRAM,
  KERNEL,
  BUFFER,
  EVENT;

  private final AtomicInteger open = new AtomicInteger();

  public int openCount() {
    return open.get();
  }

  <T> T opened(T handle) {
    open.incrementAndGet();
    return handle;
  }

  /** A release fails only on a context that is lost, where nothing more can be done. */
  void released(@SuppressWarnings("unused") int code) {
    open.decrementAndGet();
  }
}
