package io.ocellus.jobs;

import io.ocellus.codec.DecodeMode;
import io.ocellus.image.Shape;
import io.ocellus.jobs.command.Refusal;
import io.ocellus.spark.ImageFunctions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "resize",
    description = "Write a thumbnail of each image, in sRGB: a/b.jpg gives OUTPUT/a/b.jpg.png.")
final class ResizeCommand extends FolderCommand {
  private static final Pattern BOX = Pattern.compile("(\\d{1,9})(?:[xX](\\d{1,9}))?");

  @Option(
      names = "--size",
      defaultValue = "256",
      description = "The longest side, or a box such as 640x480. No image is enlarged.")
  private String size;

  @Override
  void describe(ResultQuery query) {
    Matcher box = BOX.matcher(size);
    if (!box.matches()) {
      throw badSize();
    }
    int width = side(box.group(1));
    int height = box.group(2) == null ? width : side(box.group(2));
    Column thumbnail = ImageFunctions.img_fit(query.image(DecodeMode.SRGB), width, height);
    query.addImages("thumbnail", query.addFile("", thumbnail));
  }

  private int side(String digits) {
    int side = Integer.parseInt(digits);
    if (side < 1 || side > Shape.LONGEST_SIDE) {
      throw badSize();
    }
    return side;
  }

  private Refusal badSize() {
    return new Refusal(
        "--size is '%s', but must be a side from 1 to %d, or two such as 640x480"
            .formatted(size, Shape.LONGEST_SIDE));
  }
}
