package io.ocellus.ops.encode;

import io.ocellus.codec.tiff.TiffWriter;
import io.ocellus.graph.Accepts;
import io.ocellus.graph.ValueOperator;
import io.ocellus.image.Depth;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.Require;
import io.ocellus.image.Shape;
import io.ocellus.value.Type;

/** Reads an image as the bytes of a compressed TIFF. */
enum EncodePackedTiff implements ValueOperator {
  DEFLATE,
  FAX;

  @Override
  public Type gives() {
    return Type.BYTES;
  }

  @Override
  public void check(Shape shape) {
    if (this == FAX) {
      Require.depth("img_encode to tiff_g4", shape, Depth.U8);
      Require.channels("img_encode to tiff_g4", shape, 1);
    } else {
      new EncodeTiff().check(shape);
    }
  }

  /** The strips, and then the file. */
  @Override
  public Footprint allocates(Shape shape) {
    return result(shape).times(2);
  }

  @Override
  public Footprint result(Shape shape) {
    return Footprint.upTo(shape.bytes());
  }

  @Override
  public Accepts takes() {
    return Accepts.PIXELS;
  }

  @Override
  public byte[] read(Image image) {
    return this == FAX ? TiffWriter.fax(image) : TiffWriter.deflated(image);
  }
}
