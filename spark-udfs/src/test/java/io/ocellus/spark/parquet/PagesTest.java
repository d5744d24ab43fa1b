package io.ocellus.spark.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.SNAPPY;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.ZSTD;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.xerial.snappy.Snappy;

/** The parser of pages, on chunks that are sound and on chunks that are not. */
@Tag("one-line")
class PagesTest {
  private static final int ROWS = 13;

  @Test
  void snappyStreamsAsTheLibraryUnpacks() throws IOException {
    Random random = new Random(3);
    SnappyStream stream = new SnappyStream();
    for (int round = 0; round < 40; round++) {
      ByteArrayOutputStream plain = new ByteArrayOutputStream();
      for (int i = 0; i < round; i++) {
        plain.write(ParquetTest.bytes(random));
      }
      stream.start(new ByteArrayInputStream(Snappy.compress(plain.toByteArray())));
      assertThat(stream.readAllBytes()).isEqualTo(plain.toByteArray());
    }
  }

  /** {@code -Dfuzz.runs} makes the run longer. */
  @Test
  @Timeout(600)
  void aDamagedChunkEndsOrThrowsAndGivesNoMoreThanItHas() throws IOException {
    Random random = new Random(4);
    int refused = 0;
    int runs = Integer.getInteger("fuzz.runs", 20_000);
    for (int run = 0; run < runs; run++) {
      CompressionCodecName codec = List.of(UNCOMPRESSED, SNAPPY, ZSTD).get(run % 3);
      byte[] chunk = chunk(codec);
      if (run < 3) {
        assertThat(read(chunk, codec, run % 2 == 0 ? 100 : 12))
            .containsExactly(
                "aaaaaaaaa", "b", null, "b", "aaaaaaaaa", "b", "b", "b", "b", "cc", null, "", "dd");
      }
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        chunk[random.nextInt(chunk.length)] =
            (byte) (random.nextBoolean() ? random.nextInt() : 0xff >> random.nextInt(9));
      }
      try {
        assertThat(read(chunk, codec, run % 2 == 0 ? 100 : 12))
            .allMatch(value -> value == null || value.length() <= 100);
      } catch (IOException | RuntimeException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(runs / 2, runs - 1);
  }

  @Test
  void aLargeDictionaryIsStreamedAndReadAgainForWhatItHasDropped() throws IOException {
    byte[] chunk = chunk(SNAPPY);
    assertThat(read(chunk, SNAPPY, 12)).isEqualTo(read(chunk, SNAPPY, 100));
    assertThat(read(chunk, SNAPPY, 1)).isEqualTo(read(chunk, SNAPPY, 100));
  }

  private static Pages pages(byte[] chunk, CompressionCodecName codec, int heldBytes)
      throws IOException {
    return new Pages(
        new Bounded(new ByteArrayInputStream(chunk), chunk.length),
        codec,
        100,
        1,
        heldBytes,
        () -> pages(chunk, codec, heldBytes));
  }

  private static List<String> read(byte[] chunk, CompressionCodecName codec, int heldBytes)
      throws IOException {
    List<String> values = new ArrayList<>();
    try (Pages pages = pages(chunk, codec, heldBytes)) {
      while (values.size() < ROWS) {
        byte[] value = pages.next(0);
        values.add(value == null ? null : new String(value, ISO_8859_1));
      }
    }
    return values;
  }

  /**
   * A dictionary, a page of its indices with packed and repeated runs, and a plain page of version
   * 2.
   */
  private static byte[] chunk(CompressionCodecName codec) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    page(
        out,
        codec,
        "",
        "09000000616161616161616161" + "0100000062",
        new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
            .setDictionary_page_header(new DictionaryPageHeader(2, Encoding.PLAIN)));
    page(
        out,
        codec,
        "",
        "04000000" + "03fb0201" + "0103f6",
        new PageHeader(PageType.DATA_PAGE, 0, 0)
            .setData_page_header(
                new DataPageHeader(9, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.RLE)));
    page(
        out,
        codec,
        "030d",
        "020000006363" + "00000000" + "020000006464",
        new PageHeader(PageType.DATA_PAGE_V2, 0, 0)
            .setData_page_header_v2(new DataPageHeaderV2(4, 1, 4, Encoding.PLAIN, 2, 0)));
    return out.toByteArray();
  }

  private static void page(
      ByteArrayOutputStream out,
      CompressionCodecName codec,
      String levels,
      String body,
      PageHeader header)
      throws IOException {
    byte[] start = HexFormat.of().parseHex(levels);
    byte[] plain = HexFormat.of().parseHex(body);
    byte[] packed =
        codec == SNAPPY ? Snappy.compress(plain) : codec == ZSTD ? Zstd.compress(plain) : plain;
    Util.writePageHeader(
        header
            .setUncompressed_page_size(start.length + plain.length)
            .setCompressed_page_size(start.length + packed.length),
        out);
    out.write(start);
    out.write(packed);
  }
}
