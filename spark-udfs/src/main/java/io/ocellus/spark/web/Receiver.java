package io.ocellus.spark.web;

import java.io.IOException;
import java.io.InputStream;

/** Takes the body of a reply. Each try starts it afresh. */
interface Receiver {
  /** False once no one waits for it. */
  boolean isWanted();

  /**
   * A fault of its own is an {@link java.io.UncheckedIOException}.
   *
   * @param body after any decompression
   * @param length -1 if it is not known
   */
  void receive(InputStream body, long length) throws IOException;
}
