package io.ocellus.spark.parquet;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.hadoop.metadata.CompressionCodecName.UNCOMPRESSED;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.ocellus.spark.files.Spool;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * The values of one chunk of a binary column that is in no list. They are read as the pages stream
 * by, and of a large dictionary only the latest are held. It throws on whatever it does not
 * understand.
 */
final class Pages implements Closeable {
  private final Bounded chunk;
  private final CompressionCodecName codec;
  private final long mostBytes;
  private final int fullLevel;
  private final long heldBytes;
  private final IOSupplier<Pages> again;
  private final List<byte @Nullable []> dictionary = new ArrayList<>();

  /** At the rest of a dictionary that is too large to hold. */
  private @Nullable Pages entries;

  /** That whole dictionary, once a value has come again after it was dropped. */
  private final List<Spool.Stored> spooled = new ArrayList<>();

  private final Spool spool = new Spool();
  private int firstHeld;
  private long dictionaryBytes;
  private @Nullable SnappyStream snappy;
  private Bounded stored;
  private InputStream unpacked;
  private Bounded body;
  private @Nullable Runs levels;
  private @Nullable Runs indices;
  private int rowsLeft;
  private int level;

  /**
   * @param mostBytes of all its pages, unpacked
   * @param fullLevel the definition level of a value that is there
   * @param heldBytes of its dictionary
   * @param again opens the same chunk a second time
   */
  Pages(
      Bounded chunk,
      CompressionCodecName codec,
      long mostBytes,
      int fullLevel,
      long heldBytes,
      IOSupplier<Pages> again)
      throws IOException {
    this.heldBytes = heldBytes;
    this.again = again;
    this.chunk = chunk;
    this.codec = codec;
    this.mostBytes = mostBytes;
    this.fullLevel = fullLevel;
    this.stored = new Bounded(chunk, 0);
    this.unpacked = stored;
    this.body = stored;
  }

  /** Passes over so many rows, and gives the next one's value. */
  byte @Nullable [] next(long skipped) throws IOException {
    long left = skipped;
    while (left >= rowsLeft) {
      left -= rowsLeft;
      PageHeader header = nextHeader();
      if (header.getType() == PageType.DICTIONARY_PAGE) {
        readDictionary(header);
      } else if (left < rowsLeft) {
        startData(header);
      }
    }
    for (; left > 0; left--) {
      value();
    }
    return value();
  }

  /** The definition level of that value. */
  int level() {
    return level;
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(unpacked, entries, spool::discard);
  }

  private PageHeader nextHeader() throws IOException {
    unpacked.close();
    stored.skipNBytes(stored.left());
    PageHeader header = Util.readPageHeader(chunk);
    stored = new Bounded(chunk, header.getCompressed_page_size());
    rowsLeft =
        switch (header.getType()) {
          case DATA_PAGE -> header.getData_page_header().getNum_values();
          case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
          default -> 0;
        };
    require(
        rowsLeft >= 0
            && stored.left() <= chunk.left()
            && header.getUncompressed_page_size() <= mostBytes);
    return header;
  }

  private void readDictionary(PageHeader header) throws IOException {
    Encoding encoding = header.getDictionary_page_header().getEncoding();
    require(
        dictionary.isEmpty()
            && entries == null
            && (encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY));
    if (header.getUncompressed_page_size() > heldBytes) {
      entries = openEntries();
      return;
    }
    unpack(codec, header.getUncompressed_page_size());
    while (dictionary.size() < header.getDictionary_page_header().getNum_values()) {
      dictionary.add(body.take(body.takeInt()));
    }
    requireEnd();
  }

  private void startData(PageHeader header) throws IOException {
    byte[] packedLevels;
    Encoding encoding;
    if (header.getType() == PageType.DATA_PAGE) {
      DataPageHeader page = header.getData_page_header();
      require(fullLevel == 0 || page.getDefinition_level_encoding() == Encoding.RLE);
      unpack(codec, header.getUncompressed_page_size());
      packedLevels = body.take(fullLevel == 0 ? 0 : body.takeInt());
      encoding = page.getEncoding();
    } else {
      DataPageHeaderV2 page = header.getData_page_header_v2();
      require(page.getRepetition_levels_byte_length() == 0);
      packedLevels = stored.take(page.getDefinition_levels_byte_length());
      unpack(
          page.isIs_compressed() ? codec : UNCOMPRESSED,
          header.getUncompressed_page_size() - packedLevels.length);
      encoding = page.getEncoding();
    }
    levels =
        fullLevel == 0
            ? null
            : new Runs(packedLevels, Integer.SIZE - Integer.numberOfLeadingZeros(fullLevel));
    indices = null;
    if (encoding != Encoding.PLAIN) {
      require(encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY);
      int width = body.left() == 0 ? 0 : body.read();
      indices = new Runs(body.take((int) body.left()), width);
    }
  }

  private void unpack(CompressionCodecName how, int bytes) throws IOException {
    if (how == UNCOMPRESSED || stored.left() == 0) {
      unpacked = stored;
    } else if (how == CompressionCodecName.SNAPPY) {
      snappy = snappy == null ? new SnappyStream() : snappy;
      snappy.start(stored);
      unpacked = snappy;
    } else {
      require(how == CompressionCodecName.ZSTD);
      unpacked = new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE);
    }
    body = new Bounded(unpacked, bytes);
  }

  private byte @Nullable [] value() throws IOException {
    level = levels == null ? 0 : levels.next();
    require(level <= fullLevel);
    byte[] value =
        level < fullLevel
            ? null
            : indices == null ? body.take(body.takeInt()) : entry(indices.next());
    if (--rowsLeft == 0) {
      requireEnd();
    }
    return value;
  }

  /**
   * Pyarrow puts up to 1,024 images of any size in a dictionary, in the order of their first use.
   */
  private byte[] entry(int index) throws IOException {
    if (index < firstHeld && spooled.isEmpty()) {
      try (Pages all = openEntries()) {
        while (all.body.left() > 0) {
          spooled.add(spool.store(all.body.take(all.body.takeInt())));
        }
      }
    }
    if (!spooled.isEmpty()) {
      return spooled.get(index).bytes();
    }
    while (entries != null && dictionary.size() <= index) {
      for (; dictionaryBytes > heldBytes; firstHeld++) {
        dictionaryBytes -= requireNonNull(dictionary.set(firstHeld, null)).length;
      }
      byte[] entry = entries.body.take(entries.body.takeInt());
      dictionary.add(entry);
      dictionaryBytes += entry.length;
    }
    return requireNonNull(dictionary.get(index));
  }

  private Pages openEntries() throws IOException {
    Pages pages = again.get();
    pages.unpack(codec, pages.nextHeader().getUncompressed_page_size());
    return pages;
  }

  private void requireEnd() throws IOException {
    require(body.left() == 0 && unpacked.read() < 0);
  }

  private static void require(boolean isUsual) throws IOException {
    if (!isUsual) {
      throw new IOException("a page is unusual or damaged");
    }
  }
}
