package io.ocellus.spark.source;

import static java.util.Objects.requireNonNull;

import io.ocellus.spark.commit.Ledger;
import io.ocellus.spark.commit.LedgerLine;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.files.BadFile;
import io.ocellus.spark.files.Entry;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.Kind;
import io.ocellus.spark.files.Listed;
import io.ocellus.spark.files.Listing;
import io.ocellus.spark.files.Names;
import io.ocellus.spark.files.SampleNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The keys that the sink wrote, for the files whose names alone would say something else. */
final class LedgerKeys {
  private LedgerKeys() {}

  /** By the pages of any ledgers that are among the files. */
  static Listing in(Listing files, RowKind kind) throws IOException {
    List<Listed> pages =
        files.files().filter(file -> Ledger.folderOfPage(file.name()) != null).toList();
    // A file's key is its path, so there the ledger can only save a row from passing for litter.
    if (pages.isEmpty()
        || (kind != RowKind.SAMPLE && files.files().noneMatch(LedgerKeys::mayBeMistaken))) {
      return files;
    }
    try {
      return files.withKeys(pages.stream().flatMap(LedgerKeys::exceptions));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static boolean mayBeMistaken(Listed file) {
    return isMistaken(file.name())
        && !file.name().startsWith(Folder.WORK + "/")
        && !file.name().equals(Output.SUCCESS);
  }

  private static boolean isMistaken(String name) {
    return SampleNames.isLitter(name) || Kind.of(name) != Kind.asStored(name);
  }

  private static Stream<Listed> exceptions(Listed page) {
    String folder = Names.text(requireNonNull(Ledger.folderOfPage(page.name())));
    List<Listed> found = new ArrayList<>();
    for (LedgerLine line : lines(page)) {
      String key = folder + line.container() + line.key();
      for (String suffix : line.hasOwnFiles() ? line.suffixes() : List.<String>of()) {
        if (isMistaken(key + suffix) || !SampleNames.beforeExtension(key + suffix).equals(key)) {
          found.add(new Listed(page.root(), Entry.ofLedger(Names.of(key + suffix), key.length())));
        }
      }
    }
    return found.stream();
  }

  private static List<LedgerLine> lines(Listed page) {
    try {
      return Ledger.lines(page.read((in, length) -> in.readAllBytes()));
    } catch (BadFile gone) {
      // A job deletes its ledger when it ends.
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
