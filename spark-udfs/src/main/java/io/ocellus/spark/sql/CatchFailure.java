package io.ocellus.spark.sql;

import io.ocellus.image.ImageException;
import io.ocellus.spark.interop.Interpreted;
import io.ocellus.spark.interop.Seqs;
import io.ocellus.spark.model.Declaration;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * {@code try_img} and {@code img_error}: catches the failures of image functions, and no others.
 */
public final class CatchFailure extends Interpreted {
  /** What it gives on a row that fails. With a reason, any other row gives NULL. */
  public enum OnFailure {
    NULL,
    REASON
  }

  private final OnFailure onFailure;

  public CatchFailure(OnFailure onFailure, Expression child) {
    super(onFailure, child);
    this.onFailure = onFailure;
  }

  /**
   * Bytes that come from no image function are a file, and stand for its image. Those of {@code
   * img_read} are checked as one too, but {@code try_img} leaves them bytes.
   */
  static Expression around(OnFailure onFailure, Expression child) {
    boolean isFile =
        ColumnTypes.isFile(child.dataType())
            && !child.exists(
                part ->
                    part instanceof FileRead
                        ? onFailure == OnFailure.NULL
                        : part instanceof GraphExpression || Declaration.of(part) != null);
    return new CatchFailure(
        onFailure,
        isFile ? new ImageCall(Callee.of("img_decode"), Seqs.of(List.of(child))) : child);
  }

  OnFailure onFailure() {
    return onFailure;
  }

  @Override
  public String prettyName() {
    return onFailure == OnFailure.REASON ? "img_error" : "try_img";
  }

  @Override
  public DataType dataType() {
    return onFailure == OnFailure.REASON ? DataTypes.StringType : child().dataType();
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    try {
      Object value = child().eval(row);
      if (value instanceof InternalRow struct && ColumnTypes.isImage(child().dataType())) {
        ImageStructs.read(struct); // A stored struct may disagree with itself.
      }
      return onFailure == OnFailure.NULL ? value : null;
    } catch (ImageException e) {
      return onFailure == OnFailure.NULL
          ? null
          : UTF8String.fromString(BadImageException.reasonOf(e));
    }
  }
}
