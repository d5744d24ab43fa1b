package io.ocellus.codec.jpeg;

import io.ocellus.codec.Annotations;
import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.DeviceDecoder;
import io.ocellus.codec.EncodedImage;
import io.ocellus.codec.FormatErrors;
import io.ocellus.codec.ImageInfo;
import io.ocellus.codec.NativeBytes;
import io.ocellus.codec.Orientation;
import io.ocellus.codec.Srgb;
import io.ocellus.codec.icc.Profile;
import io.ocellus.image.Depth;
import io.ocellus.image.Footprint;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.runtime.TensorView;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A JPEG. Unless it is lossless, libturbojpeg decodes it where that is installed and takes it, and
 * else the JDK.
 */
public final class JpegFile implements EncodedImage {
  private final byte[] given;
  private final JpegHeader header;

  private byte @Nullable [] ended;

  public JpegFile(byte[] file) {
    this(file, JpegHeader.read(file));
  }

  private JpegFile(byte[] file, JpegHeader header) {
    this.given = file;
    this.header = header;
  }

  @Override
  public Orientation orientation() {
    return header.orientation();
  }

  @Override
  public EncodedImage asStored() {
    return new JpegFile(given, header.asStored());
  }

  @Override
  public Annotations annotations() {
    return header.annotations();
  }

  @Override
  public @Nullable Profile profile() {
    return ProfileSegments.read(given);
  }

  @Override
  public boolean isCmyk() {
    return header.frame().components().size() == 4;
  }

  public static boolean hasTurboJpeg() {
    return TurboJpeg.INSTALLED;
  }

  public boolean isProgressive() {
    return header.frame().process() == Segments.PROGRESSIVE;
  }

  @Override
  public ImageInfo info() {
    Frame frame = header.frame();
    int channels = frame.components().size();
    return orientation()
        .apply(new ImageInfo("jpeg", frame.width(), frame.height(), channels, frame.precision()));
  }

  @Override
  public Shape shape(DecodeMode mode) {
    return header.orientation().apply(storedShape(mode));
  }

  @Override
  public Image decode(DecodeMode mode) {
    Shape shape = storedShape(mode);
    try {
      return header
          .orientation()
          .apply(mode == DecodeMode.SRGB ? decodeSrgb(shape) : decodeStored(shape));
    } catch (ImageException e) {
      throw isMended() && String.valueOf(e.getMessage()).contains("damaged")
          ? Segments.truncated()
          : e;
    }
  }

  @Override
  public Footprint scratch(DecodeMode mode) {
    Shape shape = storedShape(mode);
    Footprint turned = Footprint.of(header.orientation().copyBytes(shape));
    return turboTakes(shape) ? turned : turned.max(JdkJpeg.scratch(given, header, shape));
  }

  @Override
  public void decodeInto(DecodeMode mode, ByteBuffer buffer, TensorView rows) {
    Shape shape = storedShape(mode);
    int stride = (int) rows.stride(1);
    Scans.requireFew(file(), header.frame());
    if (mode == DecodeMode.SRGB
        || header.orientation() != Orientation.UPRIGHT
        || !turboTakes(shape)
        || isMended()
        || !TurboJpeg.decode(
            given,
            shape,
            buffer.slice((int) rows.offset(), stride * shape.height()),
            stride,
            this::judge)) {
      EncodedImage.super.decodeInto(mode, buffer, rows);
    }
  }

  @Override
  public @Nullable DeviceDecoder deviceDecoder(DecodeMode mode) {
    return DeviceJpeg.of(file(), header);
  }

  /** Of odd samplings, libjpeg refuses some only where it needs the chroma. */
  @Override
  public boolean failsAlikeInEveryMode() {
    return McuGrid.of(header.frame()) != null;
  }

  private Shape storedShape(DecodeMode mode) {
    Frame frame = header.frame();
    frame.requireSupported();

    int ownChannels = frame.components().size() == 1 ? 1 : 3;
    if (mode == DecodeMode.INDICES && ownChannels > 1) {
      throw FormatErrors.noIndices();
    }
    int channels =
        switch (mode) {
          case GRAY, INDICES -> 1;
          case COLOR, BGRA, SRGB -> 3;
          case UNCHANGED -> ownChannels;
        };
    return new Shape(frame.width(), frame.height(), channels, Depth.U8);
  }

  /**
   * Where the end marker was missing, bytes that are left over show that something else followed a
   * cut.
   */
  private void judge(String warning) {
    if (isMended()) {
      throw Segments.truncated();
    }
    Warnings.requireHarmless(warning, given);
  }

  @SuppressWarnings("ReferenceEquality") // A file that needs no marker stays the same array.
  private boolean isMended() {
    return file() != given;
  }

  /** Not before pixels are wanted, since it may read the whole file. */
  private byte[] file() {
    if (ended == null) {
      ended = EndMarker.added(given, header.frame());
    }
    return ended;
  }

  /** It has no way from CMYK to BGR, and its gray from RGB has other weights than OpenCV's. */
  private boolean turboTakes(Shape shape) {
    return TurboJpeg.INSTALLED
        && !isLossless()
        && (header.colors().hasLuma()
            || (header.colors() == JpegHeader.Colors.RGB && shape.channels() == 3));
  }

  private Image decodeSrgb(Shape shape) {
    Profile profile = Srgb.neededBy(this);
    return profile != null && isCmyk()
        ? Srgb.ofInks(components().toInks(), profile, pixel -> 255)
        : Srgb.of(decodeStored(shape), profile);
  }

  private Image decodeStored(Shape shape) {
    if (isLossless()) {
      return components().toChannels(shape.channels());
    }
    Scans.requireFew(file(), header.frame());
    return turboTakes(shape)
        ? decodeWithTurbo(shape)
        : JdkJpeg.decode(file(), header, shape, this::judge);
  }

  private Components components() {
    if (isLossless()) {
      return new Components(LosslessJpeg.decode(given, header.frame()), header.colors());
    }
    Scans.requireFew(file(), header.frame());
    return JdkJpeg.components(file(), header, this::judge);
  }

  private boolean isLossless() {
    return header.frame().process() == Segments.LOSSLESS;
  }

  private Image decodeWithTurbo(Shape shape) {
    shape.requireRoom();
    try (NativeBytes pixels = new NativeBytes(shape.bytes())) {
      if (TurboJpeg.decode(file(), shape, pixels.buffer(), shape.rowBytes(), this::judge)) {
        return new Image(shape, pixels.toArray());
      }
    }
    return JdkJpeg.decode(file(), header, shape, this::judge);
  }
}
