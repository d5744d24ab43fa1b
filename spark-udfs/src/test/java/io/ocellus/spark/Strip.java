package io.ocellus.spark;

import io.ocellus.catalog.Catalog;
import io.ocellus.function.Family;
import io.ocellus.function.FunctionSpec;
import io.ocellus.spark.sql.ColumnTypes;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Polygon;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The picture of a family in the reference: images of the cat, and what the page calls them. */
record Strip(List<String> expressions, List<String> legend) {
  private static final String MASK = "img_morphology(img_otsu(img_gray(content)), 'open', 9)";

  /**
   * For the measures that find shapes: SQL for each shape's corners, which are drawn on the mask.
   */
  private static final Map<String, String> OUTLINES =
      new TreeMap<>(
          Map.of(
              "img_components",
              "transform(img_components(r), c -> transform(array(0, 1, 3, 2), i -> (c.x + i % 2 * c.width, c.y + int(i / 2) * c.height)))",
              "img_contours",
              "img_contours(r)",
              "img_hough_lines",
              "transform(slice(img_hough_lines(img_canny(r, 50, 100), 20), 1, 6), l -> transform(array(-999, 999), t -> (int(l.rho * cos(l.theta) - t * sin(l.theta)), int(l.rho * sin(l.theta) + t * cos(l.theta)))))"));

  private static final int WIDTH = 240;
  private static final int HEIGHT = 160;
  private static final int ACROSS = 4;

  static Strip of(Family family, SparkSession spark) {
    if (family == Family.FILES) {
      return new Strip(
          List.of(
              "img_decode(content)",
              "img_decode(content, 'gray')",
              "img_decode(img_encode(content, 'jpeg', 4))",
              "img_decode(img_encode(img_otsu(img_gray(content)), 'png1'))"),
          List.of("`color`", "`gray`", "`jpeg` at quality 4", "a mask as `png1`"));
    }
    if (family == Family.MEASURES) {
      List<String> blurs =
          Stream.of(1, 3, 9, 31).map(size -> "img_gaussian_blur(content, " + size + ")").toList();
      String caption =
          "format_string('sharpness %%.0f and hash %%016x', img_sharpness(%s), img_phash(%<s))";
      Stream<String> measured =
          blurs.stream()
              .map(blur -> cat(spark).selectExpr(caption.formatted(blur)).first().getString(0));
      return new Strip(
          Stream.concat(blurs.stream(), OUTLINES.keySet().stream().map(name -> MASK)).toList(),
          Stream.concat(measured, OUTLINES.keySet().stream().map(name -> "`" + name + "`"))
              .toList());
    }
    List<FunctionSpec> shown =
        Catalog.of(family).stream()
            .filter(
                function ->
                    ColumnTypes.isImage(
                        cat(spark).selectExpr(function.example()).schema().fields()[0].dataType()))
            .toList();
    return new Strip(
        shown.stream().map(FunctionSpec::example).toList(),
        shown.stream().map(function -> "`" + function.name() + "`").toList());
  }

  void draw(SparkSession spark, Path file) throws IOException {
    int count = expressions.size();
    BufferedImage strip =
        new BufferedImage(
            WIDTH * Math.min(count, ACROSS),
            HEIGHT * ((count + ACROSS - 1) / ACROSS),
            BufferedImage.TYPE_3BYTE_BGR);
    Arrays.fill(((DataBufferByte) strip.getRaster().getDataBuffer()).getData(), (byte) 255);
    // In colour, since Java would brighten a gray file.
    String tile =
        "img_encode(img_encode(img_resize(r, r.width * %d div r.height, %<d, 'area')))"
            .formatted(HEIGHT - 4);
    for (int i = 0; i < count; i++) {
      Dataset<Row> result = cat(spark).selectExpr(expressions.get(i) + " AS r");
      byte[] png = result.selectExpr(tile).first().getAs(0);
      BufferedImage picture = ImageIO.read(new ByteArrayInputStream(png));
      Graphics2D pen =
          (Graphics2D)
              strip
                  .getGraphics()
                  .create(
                      i % ACROSS * WIDTH,
                      i / ACROSS * HEIGHT,
                      picture.getWidth(),
                      picture.getHeight());
      pen.drawImage(picture, 0, 0, null);
      String outlines = OUTLINES.get(legend.get(i).replace("`", ""));
      if (outlines != null) {
        outline(result, outlines, pen);
      }
    }
    ImageIO.write(strip, "jpeg", file.toFile());
  }

  private static void outline(Dataset<Row> result, String outlines, Graphics2D pen) {
    double scale = (HEIGHT - 4.0) / result.selectExpr("r.height").first().getInt(0);
    pen.scale(scale, scale);
    pen.setColor(Color.RED);
    pen.setStroke(new BasicStroke((float) (2 / scale)));
    for (Row shape : result.selectExpr("explode(" + outlines + ")").collectAsList()) {
      Polygon polygon = new Polygon();
      shape.<Row>getList(0).forEach(corner -> polygon.addPoint(corner.getInt(0), corner.getInt(1)));
      pen.draw(polygon);
    }
  }

  private static Dataset<Row> cat(SparkSession spark) {
    return spark.table("photos").where("id = 1");
  }
}
