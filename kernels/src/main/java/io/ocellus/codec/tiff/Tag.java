package io.ocellus.codec.tiff;

/** The TIFF fields that bear on pixels. */
enum Tag {
  WIDTH(256),
  HEIGHT(257),
  BITS(258),
  COMPRESSION(259),
  PHOTOMETRIC(262),
  FILL_ORDER(266),
  STRIP_OFFSETS(273),
  ORIENTATION(274),
  BANDS(277),
  LINES_PER_STRIP(278),
  STRIP_BYTES(279),
  PLANAR(284),
  PREDICTOR(317),
  PALETTE(320),
  TILE_WIDTH(322),
  TILE_HEIGHT(323),
  TILE_OFFSETS(324),
  TILE_BYTES(325),
  EXTRA_SAMPLES(338),
  SAMPLE_FORMAT(339),
  JPEG_TABLES(347);

  final int number;

  Tag(int number) {
    this.number = number;
  }
}
