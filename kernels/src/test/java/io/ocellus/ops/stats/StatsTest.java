package io.ocellus.ops.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ocellus.engine.DeviceChoice;
import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Samples;
import io.ocellus.image.Shape;
import io.ocellus.ops.canny.Canny;
import io.ocellus.ops.point.Convert;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import io.ocellus.testing.Pictures;
import io.ocellus.testing.Runs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StatsTest {
  @Test
  void equalAPlainCountAndAreTheSameOnEveryDevice() {
    Random random = new Random(3);
    List<Image> images = new ArrayList<>(Pictures.awkward(random, 1, Depth.U8));
    images.addAll(Pictures.awkward(random, 3, Depth.U16));
    images.addAll(Pictures.awkward(random, 2, Depth.S16));
    Pipeline pipeline = Runs.of(new Tallies(), 0, new Stats.FromTallies());
    Runs.Results onHost = Runs.run(DeviceChoice.JAVA, pipeline, Runs.rowsOf(images));
    Runs.Results onDevice = Runs.run(DeviceChoice.OPENCL_CPU, pipeline, Runs.rowsOf(images));
    for (int i = 0; i < images.size(); i++) {
      assertDescribes((Stats) onHost.first(i), images.get(i));
      assertThat(onDevice.first(i)).isEqualTo(onHost.first(i));
    }
  }

  @Test
  void ofFloatsEqualThoseOfTheIntegersThatTheyHold() {
    List<Image> images = Pictures.awkward(new Random(5), 2, Depth.S16);
    PipelineBuilder builder = new PipelineBuilder();
    int floats =
        builder.add(
            new Node.Apply(
                new Convert(Depth.F32), List.of(builder.add(new Node.Pixels(0))), List.of(1, 2)));
    builder.output(builder.apply(new Tallies(), floats), new Stats.FromTallies());
    for (DeviceChoice device : Runs.DEVICES) {
      Runs.Results results =
          Runs.run(
              device,
              builder.build(),
              images.stream().map(image -> new Object[] {image, 1.0, 0.0}).toList());
      for (int i = 0; i < images.size(); i++) {
        assertDescribes((Stats) results.first(i), images.get(i));
      }
    }
  }

  @Test
  void ofAMaskEqualThoseOfItsPixels() {
    Random random = new Random(4);
    List<Image> images = new ArrayList<>(Pictures.awkward(random, 1, Depth.U8));
    images.add(Pictures.waves(random, new Shape(900, 700, 1, Depth.U8)));
    PipelineBuilder builder = new PipelineBuilder();
    int edges =
        builder.add(
            new Node.Apply(
                new Canny(3, false), List.of(builder.add(new Node.Pixels(0))), List.of(1, 1)));
    builder.output(builder.apply(new Tallies(), edges), new Stats.FromTallies());
    builder.output(edges, new Reader.Pixels());
    for (DeviceChoice device : Runs.DEVICES) {
      for (Object[] row :
          Runs.run(
                  device,
                  builder.build(),
                  images.stream().map(image -> new Object[] {image, 90.0}).toList())
              .rows()) {
        assertDescribes((Stats) row[0], (Image) row[1]);
      }
    }
  }

  private static void assertDescribes(Stats stats, Image image) {
    int across = image.shape().width() * image.shape().channels();
    int[] samples = new int[across * image.shape().height()];
    for (int y = 0; y < image.shape().height(); y++) {
      Samples.read(image, y, samples, y * across);
    }
    IntSummaryStatistics plain = Arrays.stream(samples).summaryStatistics();
    double variance =
        Arrays.stream(samples).mapToDouble(v -> Math.pow(v - plain.getAverage(), 2)).sum()
            / samples.length;
    assertThat(stats.min()).isEqualTo(plain.getMin());
    assertThat(stats.max()).isEqualTo(plain.getMax());
    assertThat(stats.mean()).isEqualTo(plain.getAverage());
    assertThat(stats.stddev()).isCloseTo(Math.sqrt(variance), within(1e-7));
    assertThat(stats.nonzero()).isEqualTo(Arrays.stream(samples).filter(v -> v != 0).count());
  }
}
