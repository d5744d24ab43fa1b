package io.ocellus.spark.sink;

import io.ocellus.spark.files.Kind;
import io.ocellus.spark.sql.ColumnTypes;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Makes the expressions that turn a column's values into the bytes of its {@link Member}. */
public record MemberEncoding(Format format, int quality) {
  public Column bytes(Member member, Column value, DataType type) {
    if (member.numbers() != null) {
      return value.cast(member.numbers());
    }
    if (ColumnTypes.isImage(type)) {
      return formatOf(member).encode(value, quality);
    }
    if (ColumnTypes.isNamedFile(type)) {
      return value.getField("bytes");
    }
    if (Member.holdsFiles(type)) {
      return value;
    }
    if (type.existsRecursively(ColumnTypes::isImage)) {
      throw new IllegalArgumentException(
          "'%s' holds images inside an array or a struct; give each a column of its own, as in %s[0]"
              .formatted(member.column(), member.column()));
    }
    return (Member.isNested(type) ? functions.to_json(value) : value.cast(DataTypes.StringType))
        .cast(DataTypes.BinaryType);
  }

  /** In which an image of this member is written. */
  public Format formatOf(Member member) {
    if (member.naming() != Member.Naming.AS_IT_IS) {
      return format;
    }
    return switch (Kind.extension(member.name())) {
      case "png" -> format == Format.PNG1 ? format : Format.PNG;
      case "jpg", "jpeg" -> Format.JPEG;
      case "webp" -> Format.WEBP;
      case "tif", "tiff" -> Format.TIFF;
      default ->
          throw new IllegalArgumentException(
              "an image cannot be written as '%s'; its name may end in png, jpg, webp or tif"
                  .formatted(member.name()));
    };
  }
}
