package io.ocellus.ops.decode;

import static io.ocellus.function.Parameter.text;

import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;

/** The function for a table of paths. It needs Hadoop, so Spark's side defines it. */
public final class ReadFile {
  public static final FunctionSpec IMG_READ =
      FunctionSpec.of(Family.FILES, "img_read", text("path"))
          .summary(
              "A file's bytes, from any Hadoop file system, several at a time. The path is no"
                  + " glob. A missing or denied file is a bad row, and a fault of the store fails"
                  + " the task.")
          .example("try_img(img_read(path))");

  private ReadFile() {}
}
