package io.ocellus.codec.jpeg;

import io.ocellus.device.Recorder;

/** The way from a JPEG's scans to its coefficients, on the device. */
interface EntropyDecoder {
  /** Gives the blocks of at least the first components. */
  Coefficients record(int components, Recorder recorder);

  /** A component's 64 quantisation steps, in zigzag order. */
  char[] steps(int component);
}
