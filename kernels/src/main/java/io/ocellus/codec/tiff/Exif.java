package io.ocellus.codec.tiff;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ocellus.codec.Annotations;
import io.ocellus.codec.FileBytes;
import io.ocellus.codec.FormatErrors;
import io.ocellus.image.ImageException;
import io.ocellus.image.Require;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import javax.imageio.plugins.tiff.BaselineTIFFTagSet;
import javax.imageio.plugins.tiff.ExifGPSTagSet;
import javax.imageio.plugins.tiff.ExifTIFFTagSet;
import javax.imageio.plugins.tiff.TIFFTag;
import javax.imageio.plugins.tiff.TIFFTagSet;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an EXIF block or a TIFF's first directory, as text. Damaged ones are left out, as
 * in viewers.
 */
public record Exif(SortedMap<String, String> fields, double dpiX, double dpiY) {
  public static final Exif NONE = new Exif(new TreeMap<>(), 0, 0);

  /** Longer ones are tables, thumbnails and makers' notes. */
  private static final int MOST_NUMBERS = 64;

  private static final int LONGEST_TEXT = 1 << 16;

  /** Fields may all point at the same long text. */
  private static final int MOST_CHARACTERS = 1 << 20;

  private static final int CENTIMETRES = 3;
  private static final int INCHES = 2;

  /** The usual ones that are newer than the JDK's lists. */
  private static final Map<Integer, String> NEWER =
      Map.of(
          0x8830,
          "SensitivityType",
          0x9010,
          "OffsetTime",
          0x9011,
          "OffsetTimeOriginal",
          0x9012,
          "OffsetTimeDigitized",
          0xa430,
          "CameraOwnerName",
          0xa431,
          "BodySerialNumber",
          0xa432,
          "LensSpecification",
          0xa433,
          "LensMake",
          0xa434,
          "LensModel",
          0xa435,
          "LensSerialNumber");

  /** From the block's TIFF header on. */
  public static Exif of(ByteBuffer block) {
    Directory first = orNull(() -> Directory.first(FileBytes.of(block)));
    if (first == null) {
      return NONE;
    }
    SortedMap<String, String> fields = new TreeMap<>();
    add(first, List.of(BaselineTIFFTagSet.getInstance(), ExifTIFFTagSet.getInstance()), fields);
    add(
        orNull(() -> first.at(first.at(Tag.EXIF_DIRECTORY, 0))),
        List.of(ExifTIFFTagSet.getInstance()),
        fields);
    add(
        orNull(() -> first.at(first.at(Tag.GPS_DIRECTORY, 0))),
        List.of(ExifGPSTagSet.getInstance()),
        fields);
    return new Exif(fields, dpi(first, Tag.X_RESOLUTION), dpi(first, Tag.Y_RESOLUTION));
  }

  private static void add(
      @Nullable Directory directory, List<TIFFTagSet> names, Map<String, String> out) {
    if (directory == null) {
      return;
    }
    int characters = 0;
    for (Map.Entry<Integer, Field> field : directory.fields().entrySet()) {
      int number = field.getKey();
      String text = orNull(() -> text(field.getValue()));
      if (text == null
          || number == Tag.EXIF_DIRECTORY.number
          || number == Tag.GPS_DIRECTORY.number) {
        continue;
      }
      characters += (int) field.getValue().count() + text.length();
      if (characters > MOST_CHARACTERS) {
        throw FormatErrors.damaged(
            "EXIF block", "its fields have more than %d characters".formatted(MOST_CHARACTERS));
      }
      out.putIfAbsent(
          names.stream()
              .map(set -> set.getTag(number))
              .filter(Objects::nonNull)
              .map(TIFFTag::getName)
              .findFirst()
              .orElseGet(() -> NEWER.getOrDefault(number, "0x%04x".formatted(number))),
          text);
    }
  }

  private static @Nullable String text(Field field) {
    if (field.count() > (field.type() == Field.TEXT ? LONGEST_TEXT : MOST_NUMBERS)) {
      return null;
    }
    if (field.type() == Field.TEXT || field.type() == Field.UNDEFINED) {
      String text = UTF_8.decode(field.read(0, (int) field.count())).toString();
      if (field.type() == Field.TEXT || text.chars().allMatch(each -> each >= ' ' && each <= '~')) {
        return text.split("\0", 2)[0];
      }
    }
    return LongStream.range(0, field.count())
        .mapToDouble(field::number)
        .mapToObj(number -> Double.isFinite(number) ? Require.plain(number) : "NaN")
        .collect(Collectors.joining(" "));
  }

  private static double dpi(Directory first, Tag tag) {
    Field field = first.fields().get(tag.number);
    Double dpi =
        field == null
            ? null
            : orNull(
                () ->
                    field.number(0)
                        * switch (first.get(Tag.RESOLUTION_UNIT, INCHES)) {
                          case INCHES -> 1;
                          case CENTIMETRES -> Annotations.CENTIMETRES_PER_INCH;
                          default -> 0;
                        });
    return dpi != null && Double.isFinite(dpi) ? dpi : 0;
  }

  private static <T> @Nullable T orNull(Supplier<@Nullable T> reading) {
    try {
      return reading.get();
    } catch (ImageException damaged) {
      return null;
    }
  }
}
