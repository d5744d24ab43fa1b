package io.ocellus.spark;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import java.util.Arrays;
import java.util.stream.Stream;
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

  public static Column img_encode(Column image, String format, int quality) {
    return call_function("img_encode", image, lit(format), lit(quality));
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

  public static Column img_pyr_up(Column image) {
    return call_function("img_pyr_up", image);
  }

  public static Column img_pyr_up(Column image, Column width, Column height) {
    return call_function("img_pyr_up", image, width, height);
  }

  public static Column img_laplacian_pyramid(Column image, int levels) {
    return call_function("img_laplacian_pyramid", image, lit(levels));
  }

  public static Column img_reconstruct(Column pyramid) {
    return call_function("img_reconstruct", pyramid);
  }

  public static Column img_gray(Column image) {
    return call_function("img_gray", image);
  }

  public static Column img_convert(Column image, String depth) {
    return call_function("img_convert", image, lit(depth));
  }

  public static Column img_convert(Column image, String depth, Column scale, Column shift) {
    return call_function("img_convert", image, lit(depth), scale, shift);
  }

  public static Column img_flatten(Column image) {
    return call_function("img_flatten", image);
  }

  public static Column img_flatten(Column image, Column background) {
    return call_function("img_flatten", image, background);
  }

  public static Column img_threshold(Column image, Column threshold) {
    return call_function("img_threshold", image, threshold);
  }

  public static Column img_threshold(Column image, Column threshold, Column max, String type) {
    return call_function("img_threshold", image, threshold, max, lit(type));
  }

  public static Column img_otsu(Column image) {
    return call_function("img_otsu", image);
  }

  public static Column img_equalize(Column image) {
    return call_function("img_equalize", image);
  }

  public static Column img_resize(Column image, int width, int height) {
    return call_function("img_resize", image, lit(width), lit(height));
  }

  public static Column img_resize(Column image, Column width, Column height, String method) {
    return call_function("img_resize", image, width, height, lit(method));
  }

  public static Column img_resize_shorter(Column image, int size) {
    return call_function("img_resize_shorter", image, lit(size));
  }

  public static Column img_resize_shorter(Column image, Column size, String method) {
    return call_function("img_resize_shorter", image, size, lit(method));
  }

  public static Column img_crop(Column image, Column x, Column y, Column width, Column height) {
    return call_function("img_crop", image, x, y, width, height);
  }

  public static Column img_center_crop(Column image, int width, int height) {
    return call_function("img_center_crop", image, lit(width), lit(height));
  }

  public static Column img_center_crop(Column image, Column width, Column height) {
    return call_function("img_center_crop", image, width, height);
  }

  public static Column img_flip(Column image, String direction) {
    return call_function("img_flip", image, lit(direction));
  }

  public static Column img_pad(Column image, int top, int bottom, int left, int right) {
    return call_function("img_pad", image, lit(top), lit(bottom), lit(left), lit(right));
  }

  public static Column img_pad(
      Column image,
      Column top,
      Column bottom,
      Column left,
      Column right,
      String border,
      Column value) {
    return call_function("img_pad", image, top, bottom, left, right, lit(border), value);
  }

  public static Column img_gaussian_blur(Column image, int size) {
    return call_function("img_gaussian_blur", image, lit(size));
  }

  public static Column img_gaussian_blur(Column image, int size, Column sigma) {
    return call_function("img_gaussian_blur", image, lit(size), sigma);
  }

  public static Column img_box_blur(Column image, int size) {
    return call_function("img_box_blur", image, lit(size));
  }

  public static Column img_median_blur(Column image, int size) {
    return call_function("img_median_blur", image, lit(size));
  }

  public static Column img_sobel(Column image, int dx, int dy) {
    return call_function("img_sobel", image, lit(dx), lit(dy));
  }

  public static Column img_sobel(Column image, int dx, int dy, int aperture, String border) {
    return call_function("img_sobel", image, lit(dx), lit(dy), lit(aperture), lit(border));
  }

  public static Column img_erode(Column image, int size) {
    return call_function("img_erode", image, lit(size));
  }

  public static Column img_erode(Column image, int size, String shape) {
    return call_function("img_erode", image, lit(size), lit(shape));
  }

  public static Column img_dilate(Column image, int size) {
    return call_function("img_dilate", image, lit(size));
  }

  public static Column img_dilate(Column image, int size, String shape) {
    return call_function("img_dilate", image, lit(size), lit(shape));
  }

  public static Column img_histogram(Column image) {
    return call_function("img_histogram", image);
  }

  public static Column img_sharpness(Column image) {
    return call_function("img_sharpness", image);
  }

  public static Column img_preview(Column image, int size) {
    return call_function("img_preview", image, lit(size));
  }

  public static Column img_phash(Column image) {
    return call_function("img_phash", image);
  }

  public static Column img_to_tensor(Column image) {
    return call_function("img_to_tensor", image);
  }

  public static Column img_to_tensor(
      Column image, double[] mean, double[] std, String layout, String order) {
    return call_function("img_to_tensor", image, lit(mean), lit(std), lit(layout), lit(order));
  }

  public static Column img_acl_canny(Column image, int low, int high) {
    return call_function("img_acl_canny", image, lit(low), lit(high));
  }

  public static Column img_acl_canny(
      Column image,
      Column low,
      Column high,
      int aperture,
      boolean l2,
      String border,
      Column value) {
    return call_function(
        "img_acl_canny", image, low, high, lit(aperture), lit(l2), lit(border), value);
  }

  public static Column img_acl_gradient(Column gx, Column gy, boolean l2) {
    return call_function("img_acl_gradient", gx, gy, lit(l2));
  }

  public static Column img_acl_non_max(
      Column magnitude, Column phase, Column low, String border, Column value) {
    return call_function("img_acl_non_max", magnitude, phase, low, lit(border), value);
  }

  public static Column img_acl_edge_trace(Column magnitude, Column low, Column high) {
    return call_function("img_acl_edge_trace", magnitude, low, high);
  }

  public static Column img_acl_half_width(Column image, String border, Column value) {
    return call_function("img_acl_half_width", image, lit(border), value);
  }

  public static Column img_acl_pyramid(
      Column image, int levels, String scale, String border, Column value) {
    return call_function("img_acl_pyramid", image, lit(levels), lit(scale), lit(border), value);
  }

  public static Column img_channels(Column image, int... indices) {
    return call_function(
        "img_channels",
        Stream.concat(Stream.of(image), Arrays.stream(indices).mapToObj(index -> lit(index)))
            .toArray(Column[]::new));
  }

  public static Column img_concat_depth(Column... images) {
    return call_function("img_concat_depth", images);
  }
}
