package io.ocellus.spark.sink;

import static java.util.Objects.requireNonNull;

import io.ocellus.ops.encode.Encode;
import io.ocellus.spark.commit.BadName;
import io.ocellus.spark.commit.Earlier;
import io.ocellus.spark.commit.LedgerLine;
import io.ocellus.spark.commit.Output;
import io.ocellus.spark.commit.Receipt;
import io.ocellus.spark.commit.StagedOverwrite;
import io.ocellus.spark.commit.Totals;
import io.ocellus.spark.commit.Write;
import io.ocellus.spark.files.Folder;
import io.ocellus.spark.files.RunningStream;
import io.ocellus.spark.guard.Inputs;
import io.ocellus.spark.guard.StoredImages;
import io.ocellus.spark.plan.Registration;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One write of the format {@code ocellus}: a table of keys and members, or a batch of a stream. */
public final class DataFrameWrite {
  private final Dataset<Row> rows;
  private final SparkSession spark;
  private final SinkOptions options;
  private final Output output;
  private final SinkColumns columns;

  public DataFrameWrite(Dataset<Row> rows, SinkOptions options) {
    this.rows = rows;
    this.spark = rows.sparkSession();
    this.options = options;
    this.output = options.output();
    Registration.addFunctions(spark);
    this.columns = new SinkColumns(rows, options);
    if (options.quality() != Encode.USUAL_QUALITY && !columns.usesQuality()) {
      LoggerFactory.getLogger(Sink.class)
          .warn("The option quality does nothing, since the sink encodes no image as JPEG or WebP");
    }
  }

  public void save(SaveMode mode) throws IOException {
    if (options.resumes() && mode == SaveMode.Overwrite) {
      throw new IllegalArgumentException("resume keeps what the mode 'overwrite' would delete");
    }
    if (mode == SaveMode.Overwrite
        && options.overwritesDynamically()
        && !partitionNames().isEmpty()) {
      throw new IllegalArgumentException(
          "partitionOverwriteMode is dynamic, but the ocellus sink overwrites all partitions; to allow that, set the option partitionOverwriteMode to static");
    }
    boolean exists = output.folder().exists("");
    if (exists && !mayWriteOver(mode)) {
      return;
    }
    if (exists && options.resumes()) {
      StagedOverwrite.requireNoneFailed(output);
    }
    Write.Mode opening = Write.Mode.ADD;
    if (mode == SaveMode.Overwrite) {
      opening = exists && mayReadOutput() ? Write.Mode.STAGED_OVERWRITE : Write.Mode.OVERWRITE;
    }
    // Another writer may have come first.
    Write.open(
        spark.sparkContext(),
        output,
        opening,
        write -> write.isFresh() || mayWriteOver(mode) ? writeAll(write) : Totals.NONE);
  }

  /** Adds a batch of a streaming query, once however often it is given. */
  void append(String query, long batch) throws IOException {
    Write.open(spark.sparkContext(), output, Write.Mode.ADD, write -> append(write, query, batch));
  }

  private Totals writeAll(Write write) throws IOException {
    String stream = RunningStream.id(spark);
    if (stream != null) {
      write.output().replace(RunningStream.mark(stream), new byte[0]);
    }
    boolean finishesOlder = options.resumes() && Resumption.isOlder(write);
    Sink sink = begin(write, finishesOlder);
    if (!options.resumes() && options.format() == Format.TAR) {
      write.repair(null);
    }
    int number = write.ledger().begin();
    Totals totals = run(write, number, sink, finishesOlder);
    if (stream == null && sink.counts().withResult().sum() == 0 && !totals.equals(Totals.NONE)) {
      requireEarlierResult(write, number);
    }
    if (finishesOlder) {
      resumption(write).saveLayout();
    }
    finish(write, number);
    return report(totals);
  }

  private Totals append(Write write, String query, long batch) throws IOException {
    LastBatch last = LastBatch.of(output, query);
    if (last != null && (batch < last.batch() || (batch == last.batch() && last.whole()))) {
      if (last.whole()) {
        finish(write, last.write());
      }
      LoggerFactory.getLogger(Sink.class)
          .warn("{} holds batch {} already", output.folder().describe(""), batch);
      return Totals.NONE;
    }
    LastBatch cut = last == null || last.whole() ? null : last;
    if (cut != null) {
      output.folder().delete(Output.SUCCESS);
      write.takeBack(cut.write());
    }
    boolean finishesOlder = cut != null && Resumption.isOlder(write);
    Sink sink = begin(write, finishesOlder);
    // The same number gives the same names, so that a stream that reads the shards gets each once.
    int number = cut == null ? write.ledger().begin() : cut.write();
    new LastBatch(batch, number, false).save(output, query);
    Totals totals = run(write, number, sink, finishesOlder);
    new LastBatch(batch, number, true).save(output, query);
    finish(write, number);
    return report(totals);
  }

  /** Gives the sink of the rows that are to be written. */
  private Sink begin(Write write, boolean finishesOlder) throws IOException {
    Resumption resumption = resumption(write);
    long offered = 0;
    if (options.resumes()) {
      resumption.requireSameLayout();
      resumption.requireSameExpressions(results());
      // The anti-join would hide a repeated key.
      offered = BadName.requireDistinct(rows, columns.key());
    }
    write.begin();
    if (!finishesOlder) {
      resumption.saveLayout();
    }
    if (!options.resumes() || write.isFresh()) {
      return new Sink(grouped(columns.encoded(rows)));
    }
    write.repair(new UnlistedShard(columns.members()));
    return new Sink(grouped(resumption.missing(rows, columns)), offered);
  }

  /** Single files can be written in any order. */
  private Dataset<Row> grouped(Dataset<Row> encoded) {
    return options.format() == Format.TAR ? columns.partitions().grouped(encoded) : encoded;
  }

  private List<String> partitionNames() {
    return columns.partitions().names();
  }

  private Resumption resumption(Write write) {
    // A new input can change all the keys, and a resumed write would then repeat every row.
    String terms =
        columns.usesSourceKeys()
            ? Inputs.of(rows.queryExecution().analyzed()).keyPrefixes(spark)
            : "";
    if (!partitionNames().isEmpty()) {
      terms += " partitioned by " + partitionNames();
    }
    if (columns.usesQuality() && options.quality() != Encode.USUAL_QUALITY) {
      terms += " at quality " + options.quality();
    }
    Map<String, String> digests = RunningStream.id(spark) == null ? columns.digests() : Map.of();
    return new Resumption(write, options.format(), columns.members(), terms, digests);
  }

  private Totals run(Write write, int number, Sink sink, boolean finishesOlder) throws IOException {
    boolean isOlder =
        options.format() == Format.TAR ? write.hasAny(LedgerLine::keepsDots) : finishesOlder;
    Earlier earlier = isOlder ? Earlier.IS_OF_OLDER_RELEASE : Earlier.MUST_BE_EQUAL;
    SampleLayout layout =
        new SampleLayout(
            options.format(), options.shardSize(), earlier, columns.members(), columns.results());
    boolean isPartitioned = !partitionNames().isEmpty();
    Destination<?> destination = isPartitioned ? new Partitioned(layout, partitionNames()) : layout;
    Write.Work task = new SinkTask<>(Caller.DATA_FRAME, destination, sink.counts());
    Totals met = Receipt.sum(sink.run(write, number, task, Set.of())).totals();
    if (isPartitioned && options.format() == Format.TAR) {
      write.dropUnlistedShards();
    }
    write.requireDistinct(number, line -> true);
    return met.plus(new Totals(0, 0, sink.counts().skipped().value(), 0));
  }

  /** For a write that has had rows, and no result in any. */
  private void requireEarlierResult(Write write, int number) throws IOException {
    List<Member> results = results();
    if (!write.hasAny(
        line ->
            line.suffixes().stream()
                .anyMatch(suffix -> results.stream().anyMatch(member -> member.mayGive(suffix))))) {
      write.takeBack(number);
      throw new IOException(
          "every row for %s has failed, and is NULL in %s; img_error in place of try_img gives the reasons"
              .formatted(
                  output.folder().describe(""), results.stream().map(Member::column).toList()));
    }
  }

  private List<Member> results() {
    return columns.results().stream().map(columns.members()::get).toList();
  }

  private static void finish(Write write, int number) throws IOException {
    write.ledger().end(number);
    write.finish(new byte[0]);
  }

  private Totals report(Totals totals) {
    String summary =
        String.format(
            Locale.ROOT,
            "%s: %,d rows written, %,d left out as NULL, %,d skipped as written before",
            output.folder().describe(""),
            totals.outputs(),
            totals.dropped(),
            totals.skipped());
    Logger log = LoggerFactory.getLogger(Sink.class);
    if (totals.dropped() + totals.skipped() > 0) {
      log.warn(summary);
    } else {
      log.info(summary);
    }
    return totals;
  }

  /** For an output that exists. Images that no write of ours has left may be the only copies. */
  private boolean mayReadOutput() throws IOException {
    Folder folder = output.folder();
    if (!Inputs.of(rows.queryExecution().analyzed()).isOpaque()) {
      return false;
    }
    if (!requireNonNull(folder.find("")).isFolder()) {
      throw new IOException(
          "%s is a file, which the query may read".formatted(folder.describe("")));
    }
    if (!folder.exists(Output.SUCCESS)
        && !folder.exists(Folder.WORK)
        && StoredImages.areIn(folder)) {
      throw StoredImages.refusal(folder);
    }
    return true;
  }

  /** For an output that exists. */
  private boolean mayWriteOver(SaveMode mode) throws IOException {
    Folder folder = output.folder();
    if (options.resumes() || mode == SaveMode.Append) {
      return true;
    }
    if (mode == SaveMode.ErrorIfExists) {
      throw new IOException(
          "%s exists; use the mode 'overwrite' or 'append', or the option resume"
              .formatted(folder.describe("")));
    }
    if (mode == SaveMode.Overwrite
        && Inputs.of(rows.queryExecution().analyzed()).anyInside(spark, folder)) {
      throw new IOException(
          "%s cannot be overwritten, since the query reads it".formatted(folder.describe("")));
    }
    return mode == SaveMode.Overwrite;
  }
}
