package io.ocellus.jobs;

import static io.ocellus.testing.WebServer.reply;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.testing.WebServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FetchCommandTest extends CommandFixture {
  private static final String CAPTION =
      "a \"café\", with; all\tthree\nand a second line, see a.jpg";

  private final WebServer site = new WebServer("127.0.0.1");
  private WebServer.Page photo;
  private String cat;

  @BeforeEach
  void serve() throws IOException {
    photo = reply(200, Files.readAllBytes(CAT));
    cat = site.page("/cat", photo);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  @Test
  void aListBecomesSamplesAndOnlyItsFailedRowsAreTriedAgain() throws IOException {
    String secret = cat.replace("//", "//u:secret@");
    String late = secret.replace("/cat", "/late");
    Path list =
        list(
            "a.csv",
            "URL,text,WIDTH\n%1$s,a cat,7\n%2$s,late,%1$s\n,none,\n%3$s?3,,%1$s\n"
                .formatted(secret, late, cat));
    Object[] options = {"--size", 90, "--caption-column", "TEXT"};
    assertThat(fetch(list, options).out())
        .startsWith("2 outputs + 2 errors")
        .contains("1 like: http 404");
    assertThat(
            samples(
                "concat_ws(' ', key, img_info(content).format, img_info(content).width, string(sidecars['txt']))"))
        .containsExactly("000000000 jpeg 90 a cat", "000000003 jpeg 90 ");
    assertThat(samples("string(sidecars['json'])").get(0))
        .isEqualTo(
            ("{'url':'%s','caption':'a cat','key':'000000000','status':'success','error_message':null,'width':90,"
                    + "'height':60,'original_width':451,'original_height':300,'sha256':'%s','list_WIDTH':'7'}")
                .replace('\'', '"')
                .formatted(cat, DigestUtils.sha256Hex(Files.readAllBytes(CAT))));
    for (String file : tree(out)) {
      assertThat(Files.readString(out.resolve(file), ISO_8859_1)).doesNotContain("secret");
    }
    assertThat(site.requests).containsExactlyInAnyOrder("/robots.txt", "/cat", "/cat?3", "/late");

    site.requests.clear();
    site.page("/late", photo);
    assertThat(fetch(list, ArrayUtils.add(options, "--resume")).out())
        .startsWith("2 outputs + 2 errors");
    assertThat(site.requests).isEmpty();
    assertThat(fetch(list, ArrayUtils.addAll(options, "--resume", "--retry-errors")).out())
        .startsWith("3 outputs + 1 errors");
    assertThat(site.requests).containsExactly("/late");
    assertThat(errors()).containsExactly(": bad url: the row has none");

    Files.delete(
        out.resolve(
            tree(out).stream().filter(name -> name.endsWith(".tar")).findFirst().orElseThrow()));
    assertThat(fetch(list, ArrayUtils.add(options, "--resume")).out())
        .startsWith("3 outputs + 1 errors");
    assertThat(samples("key")).containsExactly("000000000", "000000001", "000000003");
    assertRefused("--size was 90", "fetch", list, out, "--resume", "--caption-column", "TEXT");
  }

  @Test
  void aCaptionWithAUrlOrAFilesNameStaysWhole() throws IOException {
    List<String> captions =
        List.of(
            "http://a.example - by @jo",
            "http://a.example\njo@b.example is my address",
            "Sunset.\nBy Jo, https://a.example",
            "Sunset.\nhttps://a.example\nmaps/1901.tif");
    StringBuilder rows = new StringBuilder("url,caption\n");
    captions.forEach(caption -> rows.append("%s,\"%s\"\n".formatted(cat, caption)));
    fetch(list("a.csv", rows.toString()));
    assertThat(samples("string(sidecars['txt'])")).isEqualTo(captions);
    assertThat(samples("get_json_object(string(sidecars['json']), '$.caption')"))
        .isEqualTo(captions);
  }

  @Test
  void quotesThatSwallowNothingStayInTheirCaption() throws IOException {
    List<String> captions = List.of("\"Dawn\" by Monet", "a 5\" nail", "\"a\" or \"b\"");
    StringBuilder rows = new StringBuilder("caption\turl\n");
    captions.forEach(caption -> rows.append(caption + "\t" + cat + "\n"));
    fetch(list("a.tsv", rows + "\"C:\\\" \t" + cat));
    assertThat(samples("string(sidecars['txt'])"))
        .startsWith(captions.toArray(String[]::new))
        .endsWith("C:\\");
  }

  @Test
  void aUrlInAnyColumnLosesItsPasswordAndNothingElse() throws IOException {
    String[][] urls = {
      {"https://u:secret@a.example/b@2x.png", "https://a.example/b@2x.png"},
      {"https://secret@a.example", "https://a.example"},
      {"http://u:se/secret@a.example/b", "http://a.example/b"},
      {"ftp://u:secret@a.example/b@2x.png by @jo", "ftp://a.example/b@2x.png by @jo"},
      {" s3a://u:a/secret@bucket/b", " s3a://bucket/b"},
      {"\thttps://u:secret@a.example/b", "\thttps://a.example/b"},
      {"https://OFFICE\\nick:secret@a.example/b", "https://a.example/b"},
      {"http://a:80,http://b/c@2x.png", "http://a:80,http://b/c@2x.png"},
      {"https://a.example\nmail:jo@b.example", "https://a.example\nmail:jo@b.example"},
      {"abfss://box@a.example/b", "abfss://box@a.example/b"},
      {"https://a.example:8443/@jo", "https://a.example:8443/@jo"},
      {"s3://bucket/12:00/b@2x.png", "s3://bucket/12:00/b@2x.png"},
    };
    String others = "\"caption\":\"%1$s\",\"more\":[{\"from\":\"%1$s\",\"mail\":\"jo@b.example\"}]";
    StringBuilder rows = new StringBuilder();
    for (String[] url : urls) {
      String escaped = url[0].replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n");
      rows.append("{\"url\":\"%s\",%s}\n".formatted(cat, others.formatted(escaped)));
    }
    Path list = list("a.jsonl", rows.toString());
    List<String> shown = Arrays.stream(urls).map(url -> url[1]).toList();

    fetch(list);
    assertThat(samples("string(sidecars['txt'])")).isEqualTo(shown);
    assertThat(samples("get_json_object(string(sidecars['json']), '$.caption')")).isEqualTo(shown);
    assertThat(samples("get_json_object(string(sidecars['json']), '$.more[0].from')"))
        .isEqualTo(shown);

    fetch(list, "--overwrite", "--caption-column", "more");
    assertThat(samples("get_json_object(string(sidecars['txt']), '$[0].from')")).isEqualTo(shown);
  }

  @Test
  void aPathWithAPasswordIsRefusedWithoutIt() throws IOException {
    String secret = cat.replace("//", "//u:secret@");
    String ftp = secret.replace("http", "ftp");
    Path list =
        list("a.txt", String.join("\n", secret, ftp + "/b", ftp.replace("u:", "u:a/") + "/c"));
    Outcome outcome = ocellus("canny", list, out);
    assertThat(outcome.out()).startsWith("0 outputs + 3 errors").doesNotContain("secret");
    assertThat(errors()).allMatch(line -> line.contains("may not hold a password"));
    assertThat(SPARK.read().text(out + "/_errors/*").collectAsList().toString())
        .doesNotContain("secret");
    assertRefused("may not hold a password", "canny", ftp, work.resolve("other"));
    assertThatThrownBy(() -> SPARK.sql("SELECT img_gray(img_read('%s'))".formatted(ftp)).first())
        .hasMessageContaining("may not hold a password")
        .hasMessageNotContaining("secret");
    assertThat(site.requests).isEmpty();
  }

  @Test
  void aJobThatReachesNothingIsNotFinished() throws IOException {
    Outcome outcome = ocellus("fetch", list("a.txt", cat), out);
    assertThat(outcome.code()).isEqualTo(1);
    assertThat(outcome.out()).contains("like: blocked: ");
    assertThat(out.resolve("_SUCCESS")).doesNotExist();
    assertThat(site.requests).isEmpty();
  }

  @Test
  void listsAreReadAsPeopleSaveThem() throws IOException {
    String quoted = '"' + CAPTION.replace("\"", "\"\"") + '"';
    Path lists = Files.createDirectory(work.resolve("lists"));
    String json =
        SPARK
            .createDataset(List.of(CAPTION), Encoders.STRING())
            .selectExpr("value AS caption", "'%s' AS url".formatted(cat))
            .toJSON()
            .first();
    Map<String, byte[]> files =
        Map.of(
            "a.csv",
            "\uFEFF\"Url\";Caption\r\n\r\n;\n%s;%s\r\n;\r\n".formatted(cat, quoted).getBytes(UTF_8),
            "b.tsv",
            "\uFEFFcaption\turl\r\n%s\t%s".formatted(quoted, cat).getBytes(UTF_16LE),
            "c.jsonl",
            ("\uFEFF" + json + "\r\n\r\n").getBytes(UTF_8),
            "d.json",
            ("[\n" + json + "\n]").getBytes(UTF_8),
            "_metadata.json",
            "{}".getBytes(UTF_8),
            "e.csv",
            new byte[0],
            "g.csv",
            "\r\nurl,caption\r\n%s,%s\r\n".formatted(cat, quoted).getBytes(UTF_8));
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(lists.resolve(file.getKey()), file.getValue());
    }
    Files.write(
        lists.resolve("f 10:30.csv.gz"),
        gzip("\n, url, caption,\n0, %s, %s\n".formatted(cat, quoted)));
    assertThat(fetch(lists).out()).startsWith("6 outputs + 0 errors");
    assertThat(samples("string(sidecars['txt'])")).containsOnly(CAPTION);

    Path table = work.resolve("table");
    SPARK.sql("SELECT '%s' AS link".formatted(cat)).write().parquet(table.toString());
    assertThat(fetch(table, "--overwrite", "--url-column", "link").out())
        .startsWith("1 outputs + 0 errors");
    assertThat(
            fetch(
                    list("a.txt", "\uFEFF%1$s?a,b\r\n\r\n %1$s?c;\"d \r\n".formatted(cat)),
                    "--overwrite")
                .out())
        .startsWith("2 outputs + 0 errors");
    assertThat(site.requests).contains("/cat?a,b", "/cat?c;%22d");
  }

  @Test
  void aListThatMightBeMisreadIsRefusedWithItsCause() throws IOException {
    String url = cat.replace("//", "//u:secret@");
    Map.of(
            "%s,a cat\n",
            "must name the columns, and among them 'url', but is '" + cat,
            "url,caption\r%1$s,\"two\nlines\"\r%1$s,b\r",
            "mixes CR and LF",
            "url,URL\n%s,b\n",
            "names a column twice",
            "url,caption\n%s,red,, white\n",
            "has more values than the header",
            "url\n%1$s\n%1$s\r%1$s\n",
            "line ends may be mixed",
            "caption\turl\n\"open\t%1$s\nx 5\" nail\t%1$s\n",
            "at line 2 has a value that starts with a quote",
            "caption, url\na, %1$s\n\"open, %1$s\nb, %1$s\n",
            "at line 3 has a value that starts with a quote",
            "url,caption\n%1$s,\"say \\\"hi\\\"\"\n",
            "has \\\" inside quotes",
            "url,caption\n%1$s,\"open\n%1$s,a nail of 5\"\n",
            "a quote may not be closed")
        .forEach(
            (text, reason) ->
                assertRefused(reason, "fetch", list("a.csv", text.formatted(url)), out));
    assertRefused("is damaged", "fetch", list("a.jsonl", "{\"url\": \"a\"}\n{\"url\": "), out);
    assertRefused("at line 1", "fetch", list("a.jsonl", "{\"url\": \"a\"}{\"url\": \"b\"}"), out);
    assertRefused(
        "at line 2", "fetch", list("a.json", "[{\"url\": \"a\"}]\n[{\"url\": \"b\"}]"), out);
    assertRefused("one array of them", "fetch", list("a.json", "[{\"url\": \"a\"}, null]"), out);
    assertRefused("twice", "fetch", list("a.jsonl", "{\"url\": \"a\"}\n{\"URL\": \"b\"}"), out);
    assertRefused("no column 'url'", "fetch", list("a.jsonl", "{\"link\": \"a\"}"), out);
    assertRefused(
        "is not in UTF-8",
        "fetch",
        Files.write(work.resolve("b.csv"), "url\ncafé".getBytes(ISO_8859_1)),
        out);
    String scans = "caption\tpath\n\"open\tMy scan 1.tif\nof 5\"\tMy scan 2.tif\n";
    assertRefused("a quote may not be closed", "canny", list("a.tsv", scans), out);
    assertRefused("rename", "fetch", list("_a.csv", "url\n" + cat), out);
    byte[] packed = gzip("url\n" + cat);
    Path cut = Files.write(work.resolve("cut.csv.gz"), Arrays.copyOf(packed, packed.length - 9));
    assertRefused("cut.csv.gz is cut short", "fetch", cut, out);
    assertThat(out).doesNotExist();
  }

  @Test
  void theOtherCommandsTakeAListOfPaths() throws IOException {
    for (Path list :
        List.of(
            list("a.csv", "Label;PATH\r\ncat;" + CAT.normalize() + "\r\n"),
            list("a.tsv", "\tpath\n0\t" + CAT.normalize() + "\n"),
            list("a.txt", "./..//src/./samples/" + CAT.getFileName() + "\n"))) {
      assertThat(ocellus("canny", list, list + ".out").out()).startsWith("1 outputs + 0 errors");
    }
    assertThat(results(work.resolve("a.txt.out")))
        .containsExactly("src/samples/" + CAT.getFileName() + ".png");
    Path texts = list("c.csv", "path,text\na.jpg,\"one, two\nthree\"\n");
    Object[] asText = {
      "run", texts, work.resolve("c"), "--column=text", "--expr=length(text) AS n"
    };
    assertThat(ocellus(asText).out()).startsWith("1 outputs + 0 errors");
    Path urls = list("b.csv", "link\n" + site.url("/gone").replace("//", "//u:secret@"));

    ocellus("run", urls, out, "--column", "link", "--expr", "img_phash(img_fetch(link)) AS hash");
    assertThat(SPARK.read().text(out + "/_errors/*").collectAsList().toString())
        .contains("blocked")
        .doesNotContain("secret");
  }

  private Outcome fetch(Path list, Object... options) {
    Outcome outcome =
        ocellus(
            ArrayUtils.addAll(new Object[] {"fetch", list, out, "--allow", "127.0.0.1"}, options));
    assertThat(outcome.code()).as(outcome.err()).isZero();
    return outcome;
  }

  private Path list(String name, String text) {
    return Uncheck.get(() -> Files.writeString(work.resolve(name), text));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream packed = new GZIPOutputStream(bytes)) {
      packed.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private List<String> samples(String expression) {
    return SPARK
        .read()
        .format("ocellus")
        .load(out.toString())
        .orderBy("key")
        .selectExpr(expression)
        .as(Encoders.STRING())
        .collectAsList();
  }
}
