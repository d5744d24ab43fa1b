package io.ocellus.codec.tiff;

import io.ocellus.codec.FileBytes;
import io.ocellus.codec.FormatErrors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One entry of a directory. Its values are read when they are asked for, so damage in one that
 * nothing needs is harmless.
 *
 * @param offset of its values in the file
 */
record Field(FileBytes file, ByteOrder order, int type, long count, long offset) {
  static final int TEXT = 2;
  static final int SHORT = 3;
  static final int LONG = 4;
  static final int FRACTION = 5;
  static final int UNDEFINED = 7;
  static final int SIGNED_FRACTION = 10;
  private static final int SIGNED_BYTE = 6;
  private static final int SIGNED_SHORT = 8;
  private static final int SIGNED_LONG = 9;
  private static final int FLOAT = 11;
  private static final int DOUBLE = 12;

  /** The bytes of a value of each type, by its number. */
  private static final int[] SIZES = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

  /** 0 for a type that is not known. */
  static int size(int type) {
    return type < SIZES.length ? SIZES[type] : 0;
  }

  boolean isWhole() {
    return type != FRACTION && type != SIGNED_FRACTION && type != FLOAT && type != DOUBLE;
  }

  /** Never negative. Some writers give a size as a signed number or a fraction. */
  long whole(long index) {
    return isWhole()
        ? Directory.unsigned(read(index, 1), size(type))
        : Math.max(0, Math.round(number(index)));
  }

  double number(long index) {
    ByteBuffer value = read(index, 1);
    return switch (type) {
      case SIGNED_BYTE -> value.get();
      case SIGNED_SHORT -> value.getShort();
      case SIGNED_LONG -> value.getInt();
      case FRACTION -> (double) Directory.unsigned(value, 4) / Directory.unsigned(value, 4);
      case SIGNED_FRACTION -> (double) value.getInt() / value.getInt();
      case FLOAT -> value.getFloat();
      case DOUBLE -> value.getDouble();
      default -> (double) Directory.unsigned(value, size(type));
    };
  }

  /** Some of the values, in the file's byte order. */
  ByteBuffer read(long first, int values) {
    if (offset > file.length() || first + values > (file.length() - offset) / size(type)) {
      throw FormatErrors.truncated("TIFF");
    }
    return file.read(offset + first * size(type), values * size(type)).order(order);
  }
}
