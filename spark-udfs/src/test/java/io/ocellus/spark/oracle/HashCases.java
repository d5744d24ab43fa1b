package io.ocellus.spark.oracle;

import io.ocellus.image.Depth;
import io.ocellus.image.Shape;
import io.ocellus.testing.Pictures;
import java.util.List;

/** The devices must agree. test_hashes.py compares the bits with those of the Python libraries. */
final class HashCases extends Cases {
  HashCases() {
    for (int channels : List.of(1, 3, 4)) {
      add("hex(img_hash(img))", channels, Depth.U8, NONE, (image, n) -> Values.AS_FIRST_DEVICE)
          .alsoOn(random -> Pictures.waves(random, new Shape(700, 389, channels, Depth.U8)));
    }
    for (String sql :
        List.of(
            "hex(img_hash(img, 'average'))",
            "hex(img_hash(img, 'difference'))",
            "hex(img_hash(img, 'perceptual'))",
            "concat(hex(img_pdq(img).hashes), img_pdq(img).quality, img_pdq(img).pixels)")) {
      add(sql, 3, Depth.U8, NONE, (image, n) -> Values.AS_FIRST_DEVICE);
    }
  }
}
