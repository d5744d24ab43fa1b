package io.ocellus.spark.sql;

import static org.apache.spark.sql.types.DataTypes.BinaryType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.NullType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The types of the columns that the functions take and give. */
public final class ColumnTypes {
  /** That of Spark's own image data source. */
  static final StructType IMAGE =
      new StructType()
          .add("origin", StringType)
          .add("height", IntegerType)
          .add("width", IntegerType)
          .add("nChannels", IntegerType)
          .add("mode", IntegerType)
          .add("data", BinaryType);

  static final DataType IMAGES = DataTypes.createArrayType(IMAGE);

  /** How Hugging Face's data sets hold a file. */
  static final StructType NAMED_FILE =
      new StructType().add("bytes", BinaryType).add("path", StringType);

  static final StructType STATS =
      new StructType()
          .add("min", DoubleType)
          .add("max", DoubleType)
          .add("mean", DoubleType)
          .add("stddev", DoubleType)
          .add("nonzero", LongType);

  static final StructType GRADIENT = new StructType().add("magnitude", IMAGE).add("phase", IMAGE);

  static final DataType COUNTS =
      DataTypes.createArrayType(DataTypes.createArrayType(LongType, false), false);

  static final StructType TENSOR =
      new StructType()
          .add("shape", DataTypes.createArrayType(IntegerType, false))
          .add("data", DataTypes.createArrayType(DataTypes.FloatType, false));

  static final StructType INFO =
      new StructType()
          .add("format", StringType)
          .add("width", IntegerType)
          .add("height", IntegerType)
          .add("channels", IntegerType)
          .add("bits", IntegerType);

  static final StructType PREVIEW =
      new StructType()
          .add("width", IntegerType)
          .add("height", IntegerType)
          .add("channels", IntegerType)
          .add("depth", StringType)
          .add("png", BinaryType);

  private ColumnTypes() {}

  static boolean isImages(DataType type) {
    return DataType.equalsIgnoreCaseAndNullability(type, IMAGES);
  }

  public static boolean isImage(DataType type) {
    return DataType.equalsIgnoreCaseAndNullability(type, IMAGE);
  }

  public static boolean isNamedFile(DataType type) {
    return DataType.equalsIgnoreCaseAndNullability(type, NAMED_FILE);
  }

  static boolean isFile(DataType type) {
    return type.equals(BinaryType) || type.equals(NullType) || isNamedFile(type);
  }

  /** The bytes in a value of a type that {@link #isFile}. */
  static byte @Nullable [] bytesOf(@Nullable Object file) {
    if (file instanceof InternalRow struct) {
      return struct.isNullAt(0) ? null : struct.getBinary(0);
    }
    return (byte[]) file;
  }
}
