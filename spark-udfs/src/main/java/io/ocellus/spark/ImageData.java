package io.ocellus.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.jspecify.annotations.Nullable;

/**
 * An image outside a DataFrame, with the fields of the image column. As in Spark's image source, a
 * missing image has -1 in every number and no data.
 */
public final class ImageData implements Serializable {
  private static final long serialVersionUID = 1L;

  private @Nullable String origin;
  private int height = -1;
  private int width = -1;
  private int nChannels = -1;
  private int mode = -1;
  private byte[] data = new byte[0];

  /** A missing image, for Spark's encoder to fill. */
  public ImageData() {}

  public ImageData(
      @Nullable String origin, int height, int width, int nChannels, int mode, byte[] data) {
    this.origin = origin;
    this.height = height;
    this.width = width;
    this.nChannels = nChannels;
    this.mode = mode;
    this.data = data;
  }

  /** For {@code frame.select("image.*").as(ImageData.encoder())}. */
  public static Encoder<ImageData> encoder() {
    return Encoders.bean(ImageData.class);
  }

  public @Nullable String getOrigin() {
    return origin;
  }

  public void setOrigin(@Nullable String origin) {
    this.origin = origin;
  }

  public int getHeight() {
    return height;
  }

  public void setHeight(int height) {
    this.height = height;
  }

  public int getWidth() {
    return width;
  }

  public void setWidth(int width) {
    this.width = width;
  }

  /** So spelled that the bean's property is {@code nChannels}. */
  public int getnChannels() {
    return nChannels;
  }

  public void setnChannels(int nChannels) {
    this.nChannels = nChannels;
  }

  public int getMode() {
    return mode;
  }

  public void setMode(int mode) {
    this.mode = mode;
  }

  /** Not a copy. */
  public byte[] getData() {
    return data;
  }

  public void setData(byte[] data) {
    this.data = data;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ImageData that
        && header().equals(that.header())
        && Arrays.equals(data, that.data);
  }

  @Override
  public int hashCode() {
    return 31 * header().hashCode() + Arrays.hashCode(data);
  }

  @Override
  public String toString() {
    return "ImageData" + header();
  }

  private List<?> header() {
    return Arrays.asList(origin, height, width, nChannels, mode);
  }
}
