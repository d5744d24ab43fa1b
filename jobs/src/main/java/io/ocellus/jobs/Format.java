package io.ocellus.jobs;

import io.ocellus.spark.ImageFunctions;
import org.apache.spark.sql.Column;

/** How a job writes its images. */
enum Format {
  PNG,
  PNG1,
  JPEG,
  TIFF,
  /** A table, whose images are PNG bytes. */
  PARQUET;

  Column encode(Column image) {
    return ImageFunctions.img_encode(image, this == PARQUET ? PNG.name() : name());
  }

  String extension() {
    return switch (this) {
      case PNG, PNG1, PARQUET -> ".png";
      case JPEG -> ".jpg";
      case TIFF -> ".tif";
    };
  }
}
