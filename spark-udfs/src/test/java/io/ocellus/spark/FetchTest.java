package io.ocellus.spark;

import static io.ocellus.testing.WebServer.reply;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.testing.WebServer;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code img_fetch} in queries. {@code DownloaderTest} has the rules of HTTP. */
@Timeout(120)
class FetchTest {
  private static final WebServer.Page CAT = reply(200, Sessions.sample("chelsea"));

  private final WebServer site = new WebServer("127.0.0.1");
  private final String cat = site.page("/cat", CAT);

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void aFailureIsABadRowAndNoPasswordShows() {
    String bomb =
        site.page(
            "/bomb",
            (exchange, visit) -> {
              exchange.getResponseHeaders().add("Content-Encoding", "gzip");
              exchange.sendResponseHeaders(200, 0);
              OutputStream out = new GZIPOutputStream(exchange.getResponseBody(), true);
              while (true) {
                out.write(new byte[1 << 16]);
                out.flush();
              }
            });
    String page = site.page("/page", reply(200, new byte[99]));
    List<String> urls = List.of(cat, site.url("/gone"), bomb, page, "file:///etc/hostname");
    SparkSession spark = allowing("java");
    spark.conf().set("spark.ocellus.http.maxBytes", "1m");
    Dataset<String> table =
        spark.createDataset(
            urls.stream().map(url -> url.replace("://1", "://u:secret@1")).toList(),
            Encoders.STRING());
    assertThat(
            table
                .selectExpr(
                    "coalesce(img_error(img_fetch(value)), try_img(img_decode(img_fetch(value))).origin)")
                .as(Encoders.STRING())
                .collectAsList())
        .noneMatch(text -> text.contains("secret"))
        .zipSatisfy(
            List.of(cat, "http 404: ", "too large: ", "the file", "bad url: "),
            (text, start) -> assertThat(text).startsWith(start));
    assertThatThrownBy(
            () ->
                table
                    .where("value LIKE '%page'")
                    .selectExpr("img_decode(img_fetch(value))")
                    .collectAsList())
        .hasMessageContaining(page)
        .satisfies(
            failure -> assertThat(ExceptionUtils.getStackTrace(failure)).doesNotContain("secret"));
  }

  @Test
  void nothingButPublicAddressesIsReachedUnlessASettingSaysSo() {
    SparkSession spark = Sessions.on("java");
    String query = "SELECT img_error(img_fetch('%s'))".formatted(cat);
    assertThat(spark.sql(query).first().getString(0)).startsWith("blocked: ");
    assertThat(site.requests).isEmpty();
    spark.conf().set("spark.ocellus.http.allow", "10.0.0.0/40");
    assertThatThrownBy(() -> spark.sql(query))
        .hasMessageContaining("spark.ocellus.http.allow is '10.0.0.0/40'");
  }

  @Test
  void aUrlIsFetchedOnceHoweverTheQueryUsesIt() {
    UnaryOperator<Dataset<Row>> fetched =
        urls -> urls.withColumn("file", expr("try_img(img_fetch(url))"));
    String sound = "file IS NOT NULL";
    String reached = "img_error(img_fetch(url)) IS NULL";
    List<UnaryOperator<Dataset<Row>>> queries =
        List.of(
            urls ->
                urls.selectExpr(
                    "img_error(img_fetch(url))",
                    "img_phash(img_fetch(url))",
                    "md5(img_fetch(url))"),
            urls -> fetched.apply(urls).where(sound).selectExpr("img_stats(file)", "file"),
            urls -> fetched.apply(urls.repartition(2)).where(sound),
            urls ->
                fetched
                    .apply(urls.repartition(2))
                    .where(sound)
                    .where("img_info(file).width > 9 AND id < 9")
                    .orderBy("id"),
            urls -> fetched.apply(urls.repartition(2).where(reached)),
            urls -> fetched.apply(urls.join(urls.select("id"), "id").where(reached)),
            urls -> urls.where(reached).groupBy("id").agg(expr("sum(length(img_fetch(url)))")),
            urls -> fetched.apply(urls.distinct()).where(sound),
            urls ->
                fetched.apply(urls.join(urls.selectExpr("id", "id AS label"), "id")).where(sound),
            urls -> fetched.apply(urls.union(urls.where("id < 0"))).where(sound),
            urls -> fetched.apply(urls).where(sound).repartition(3).selectExpr("img_stats(file)"),
            urls -> fetched.apply(urls).where(sound).select("url", "file"),
            urls ->
                fetched
                    .apply(urls.repartition(2))
                    .join(
                        urls.selectExpr("240512 AS n").distinct(),
                        expr("length(file) > n - 999999 AND id % 1 = n % 1")),
            urls -> fetched.apply(urls).orderBy(expr("length(file)")));
    SparkSession spark = allowing("java");
    for (int i = 0; i < queries.size(); i++) {
      site.requests.clear();
      Dataset<Row> query =
          queries
              .get(i)
              .apply(spark.range(0, 4, 1, 2).selectExpr("id", "'%s?' || id AS url".formatted(cat)));
      assertThat(query.collectAsList()).hasSize(4);
      assertThat(site.requests)
          .as("query %d: %s", i, query.queryExecution().optimizedPlan())
          .doesNotHaveDuplicates();
    }
  }

  /**
   * The first URL answers only when all the others have, whose files are more than a task holds.
   */
  @Test
  void rowsBehindASlowUrlGoOn() {
    int rows = 300;
    for (String device : List.of("java", "opencl-cpu")) {
      CountDownLatch others = new CountDownLatch(rows - 1);
      site.page(
          "/file",
          (exchange, visit) -> {
            if (exchange.getRequestURI().getQuery().equals("0")) {
              others.await();
            }
            reply(200, new byte[300_000]).serve(exchange, visit);
            others.countDown();
          });
      SparkSession spark = allowing(device);
      spark.conf().set("spark.ocellus.http.retries", 0);
      assertThat(
              spark
                  .range(0, rows, 1, 1)
                  .selectExpr("img_fetch('%s?' || id) AS file".formatted(site.url("/file")))
                  .selectExpr("length(file)", "try_img(img_stats(file))")
                  .collectAsList())
          .hasSize(rows)
          .allMatch(row -> row.getInt(0) == 300_000);
    }
  }

  private static SparkSession allowing(String device) {
    SparkSession spark = Sessions.on(device);
    spark.conf().set("spark.ocellus.http.allow", "127.0.0.1");
    return spark;
  }
}
