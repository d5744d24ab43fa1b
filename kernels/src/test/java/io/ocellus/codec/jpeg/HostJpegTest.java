package io.ocellus.codec.jpeg;

import static io.ocellus.testing.Pictures.assertSame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_COLOR;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMREAD_GRAYSCALE;
import static org.bytedeco.opencv.global.opencv_imgcodecs.IMWRITE_JPEG_QUALITY;

import io.ocellus.codec.DecodeMode;
import io.ocellus.codec.ImageInfo;
import io.ocellus.codec.formats.ImageFiles;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.testing.OpenCv;
import io.ocellus.testing.Pictures;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostJpegTest {
  private static final List<BiFunction<byte[], DecodeMode, Image>> DECODERS =
      List.of(
          (file, mode) -> ImageFiles.open(file).decode(mode),
          (file, mode) ->
              JdkJpeg.decode(
                  file,
                  JpegHeader.read(file),
                  ImageFiles.open(file).shape(mode),
                  warning -> Warnings.requireHarmless(warning, file)));

  private final Random random = new Random(6);
  private final byte[] photo =
      OpenCv.encode(".jpg", Pictures.waves(random, new Shape(37, 21, 3, Depth.U8)));

  @Test
  void libturbojpegIsUnderTest() {
    assertThat(JpegFile.hasTurboJpeg()).as("libturbojpeg is installed").isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void bothDecodersEqualOpenCv(int channels) {
    for (Image image : Pictures.awkward(random, channels, Depth.U8)) {
      // 4:4:0 and tiny chroma planes depend on which libjpeg the JDK was built with.
      byte[] file =
          Jpegs.of(
              image,
              Jpegs.SAMPLINGS.get(image.shape().width() < 5 ? 0 : random.nextInt(3)),
              random.nextBoolean(),
              random);
      for (BiFunction<byte[], DecodeMode, Image> decoder : DECODERS) {
        assertSame(
            decoder.apply(file, DecodeMode.COLOR), OpenCv.decode(file, IMREAD_COLOR), "color");
        assertSame(
            decoder.apply(file, DecodeMode.GRAY), OpenCv.decode(file, IMREAD_GRAYSCALE), "gray");
      }
      assertThat(ImageFiles.open(file).decode(DecodeMode.UNCHANGED).shape())
          .isEqualTo(image.shape());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void turnsThePictureAsOpenCvDoes(int orientation) {
    byte[] file =
        Jpegs.withOrientation(
            photo,
            orientation,
            orientation % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    Image expected = OpenCv.decode(file, IMREAD_COLOR);
    assertSame(ImageFiles.open(file).decode(DecodeMode.COLOR), expected, orientation);
    assertThat(ImageFiles.open(file).info())
        .isEqualTo(
            new ImageInfo("jpeg", expected.shape().width(), expected.shape().height(), 3, 8));
  }

  @Test
  void everyCutIsAnError() {
    for (int length = 0; length < photo.length - 2; length++) {
      byte[] cut = Arrays.copyOf(photo, length);
      for (BiFunction<byte[], DecodeMode, Image> decoder : DECODERS) {
        assertThatThrownBy(() -> decoder.apply(cut, DecodeMode.GRAY))
            .as("%d bytes", length)
            .isInstanceOf(ImageException.class);
      }
    }
  }

  @Test
  void aScanThatEndsEarlyIsAnErrorEvenAfterAHarmlessWarning() {
    byte[] early =
        ByteBuffer.allocate(photo.length - 100)
            .put(photo, 0, photo.length - 102)
            .put(photo, photo.length - 2, 2)
            .array();
    for (byte[] file :
        List.of(
            early,
            withStrayBytes(early),
            Arrays.copyOf(withStrayBytes(photo), photo.length - 50))) {
      for (BiFunction<byte[], DecodeMode, Image> decoder : DECODERS) {
        assertThatThrownBy(() -> decoder.apply(file, DecodeMode.COLOR))
            .isInstanceOf(ImageException.class)
            .hasMessageMatching("the JPEG is (damaged|truncated).*");
      }
    }
  }

  @Test
  void strayBytesABadProfileAndATrailerDoNoHarm() {
    byte[] profile =
        Jpegs.withSegment(
            photo,
            Segments.APP1 + 1,
            "ICC_PROFILE\0\1\1not a profile".getBytes(StandardCharsets.US_ASCII));
    for (byte[] file :
        List.of(withStrayBytes(photo), profile, Arrays.copyOf(photo, photo.length + 99))) {
      for (BiFunction<byte[], DecodeMode, Image> decoder : DECODERS) {
        assertSame(
            decoder.apply(file, DecodeMode.COLOR), OpenCv.decode(photo, IMREAD_COLOR), "pixels");
      }
    }
  }

  /** After the JFIF segment. */
  private static byte[] withStrayBytes(byte[] file) {
    return ByteBuffer.allocate(file.length + 3)
        .put(file, 0, 20)
        .put(new byte[] {1, 2, 3})
        .put(file, 20, file.length - 20)
        .array();
  }

  @Test
  void theJdkWritesOpenCvsBytesAtEveryQuality() {
    for (int quality = 1; quality <= 100; quality++) {
      for (int channels : new int[] {1, 3}) {
        Image image =
            Pictures.any(
                random,
                new Shape(1 + random.nextInt(50), 1 + random.nextInt(50), channels, Depth.U8));
        assertThat(JpegWriter.withJdk(image, quality))
            .as("%s at %d", image.shape(), quality)
            .isEqualTo(OpenCv.encode(".jpg", image, IMWRITE_JPEG_QUALITY, quality));
      }
    }
  }
}
