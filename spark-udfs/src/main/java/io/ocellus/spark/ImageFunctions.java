package io.ocellus.spark;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import org.apache.spark.sql.Column;

/**
 * The SQL functions as {@link Column} functions of the same names, for a session in which Ocellus
 * is switched on. Wherever an image is expected, a file's bytes will do as well.
 */
public final class ImageFunctions {
  private ImageFunctions() {}

  public static Column img_decode(Column bytes) {
    return call_function("img_decode", bytes);
  }

  public static Column img_decode(Column bytes, String mode) {
    return call_function("img_decode", bytes, lit(mode));
  }

  public static Column img_decode(Column bytes, String mode, Column origin) {
    return call_function("img_decode", bytes, lit(mode), origin);
  }

  public static Column try_img(Column expression) {
    return call_function("try_img", expression);
  }

  public static Column try_img_decode(Column bytes) {
    return call_function("try_img_decode", bytes);
  }

  public static Column try_img_decode(Column bytes, String mode) {
    return call_function("try_img_decode", bytes, lit(mode));
  }

  public static Column try_img_decode(Column bytes, String mode, Column origin) {
    return call_function("try_img_decode", bytes, lit(mode), origin);
  }

  public static Column img_error(Column expression) {
    return call_function("img_error", expression);
  }

  public static Column img_info(Column bytes) {
    return call_function("img_info", bytes);
  }

  public static Column img_encode(Column image) {
    return call_function("img_encode", image);
  }

  public static Column img_encode(Column image, String format) {
    return call_function("img_encode", image, lit(format));
  }

  public static Column img_canny(Column image, double low, double high) {
    return img_canny(image, lit(low), lit(high));
  }

  public static Column img_canny(Column image, Column low, Column high) {
    return call_function("img_canny", image, low, high);
  }

  public static Column img_canny(Column image, double low, double high, int aperture, boolean l2) {
    return img_canny(image, lit(low), lit(high), aperture, l2);
  }

  public static Column img_canny(Column image, Column low, Column high, int aperture, boolean l2) {
    return call_function("img_canny", image, low, high, lit(aperture), lit(l2));
  }

  public static Column img_pyr_down(Column image) {
    return call_function("img_pyr_down", image);
  }

  public static Column img_gaussian_pyramid(Column image, int levels) {
    return call_function("img_gaussian_pyramid", image, lit(levels));
  }

  public static Column img_stats(Column image) {
    return call_function("img_stats", image);
  }
}
