package io.ocellus.spark.plan;

import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.unsafe.types.UTF8String;

/** What {@code input_file_name()} and its two siblings give on this thread. */
record FileBlock(UTF8String path, long start, long length) {
  static FileBlock current() {
    return new FileBlock(
        InputFileBlockHolder.getInputFilePath(),
        InputFileBlockHolder.getStartOffset(),
        InputFileBlockHolder.getLength());
  }

  void restore() {
    if (equals(current())) {
      return;
    }
    if (start < 0) {
      InputFileBlockHolder.unset();
    } else {
      InputFileBlockHolder.set(path.toString(), start, length);
    }
  }
}
