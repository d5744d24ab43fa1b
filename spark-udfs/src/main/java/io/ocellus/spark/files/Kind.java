package io.ocellus.spark.files;

import java.util.Locale;
import java.util.Set;

/** What a file is taken for, by its name. Only its content says whether an image is one. */
public enum Kind {
  IMAGE,
  SHARD,
  /** A caption, a label or the like. */
  SIDECAR,
  /** What an operating system or a job leaves behind. */
  LITTER;

  private static final Set<String> SIDECAR_EXTENSIONS =
      Set.of(
          "caption", "cls", "csv", "json", "jsonl", "md", "npy", "npz", "parquet", "tsv", "txt",
          "xml", "xmp", "yaml", "yml");
  private static final Set<String> LITTER_FILES =
      Set.of(".ds_store", ".gitattributes", "thumbs.db", "desktop.ini", "_success");

  public static Kind of(String path) {
    String file = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    if (LITTER_FILES.contains(file)
        || file.startsWith("._")
        || file.endsWith(".crc")
        || ("/" + path).contains("/" + Folder.WORK + "/")) {
      return LITTER;
    }
    if (file.endsWith(".tar") || isGzipped(file)) {
      return SHARD;
    }
    int dot = file.lastIndexOf('.');
    return dot >= 0 && SIDECAR_EXTENSIONS.contains(file.substring(dot + 1)) ? SIDECAR : IMAGE;
  }

  static boolean isGzipped(String shard) {
    String name = shard.toLowerCase(Locale.ROOT);
    return name.endsWith(".tar.gz") || name.endsWith(".tgz");
  }
}
