package io.ocellus.ops.decode;

import static io.ocellus.function.Parameter.text;

import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;

/** The functions for tables of paths and of URLs. Spark's side defines them. */
public final class ReadFile {
  public static final FunctionSpec IMG_READ =
      FunctionSpec.of(Family.FILES, "img_read", text("path"))
          .summary(
              "A file's bytes, from any Hadoop file system, several at a time. The path is no"
                  + " glob. A missing or denied file is a bad row, and a fault of the store fails"
                  + " the task.")
          .example("try_img(img_read(path))");

  public static final FunctionSpec IMG_FETCH =
      FunctionSpec.of(Family.FILES, "img_fetch", text("url"))
          .summary(
              "The bytes at a public `http` or `https` URL, hundreds at a time. A failure is a bad"
                  + " row, whose reason starts with a word such as `dns`, `timeout`, `http 404` or"
                  + " `opted out`.")
          .example("try_img(img_fetch(path))");

  private ReadFile() {}
}
