package io.ocellus.ops;

import io.ocellus.image.Depth;
import io.ocellus.image.Image;
import io.ocellus.image.Shape;
import io.ocellus.pipeline.Node;
import io.ocellus.pipeline.Operator;
import io.ocellus.pipeline.Pipeline;
import io.ocellus.pipeline.PipelineBuilder;
import io.ocellus.pipeline.Reader;
import io.ocellus.testing.OpenCv;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bytedeco.opencv.opencv_core.Mat;

/**
 * Each operator beside what it must equal. The property test and the Oclgrind tour both run these.
 */
public abstract class OperatorCases {
  /** The graph starts at node 0, the image, and its numbers are inputs 1 and on. */
  public record Case(
      String name,
      int channels,
      Depth depth,
      Graph graph,
      Numbers numbers,
      BiFunction<Image, double[], Image> expected) {
    public Pipeline pipeline() {
      PipelineBuilder builder = new PipelineBuilder();
      builder.add(new Node.Pixels(0));
      builder.output(graph.add(builder), new Reader.Pixels());
      return builder.build();
    }

    public Object[] row(Image image, Random random) {
      return Stream.concat(
              Stream.of(image), Arrays.stream(numbers.draw(image.shape(), random)).boxed())
          .toArray();
    }

    @Override
    public String toString() {
      return name;
    }
  }

  interface Graph {
    int add(PipelineBuilder builder);
  }

  interface Numbers {
    double[] draw(Shape shape, Random random);
  }

  interface Call {
    void run(Mat in, Mat out, double[] numbers);
  }

  static final Numbers NONE = (shape, random) -> new double[0];

  final List<Case> cases = new ArrayList<>();

  public static List<Case> all() {
    List<Case> all = new ArrayList<>();
    Stream.of(new ColourCases(), new GeometryCases(), new FilterCases(), new PyramidCases())
        .forEach(family -> all.addAll(family.cases));
    all.addAll(AclCases.all());
    return all;
  }

  static int node(
      PipelineBuilder builder, Operator operator, List<Integer> images, Integer... numbers) {
    return builder.add(new Node.Apply(operator, images, List.of(numbers)));
  }

  void add(Operator operator, int channels, Depth depth, Numbers numbers, Call call) {
    Integer[] inputs =
        IntStream.rangeClosed(1, numbers.draw(new Shape(9, 9, 1, depth), new Random(0)).length)
            .boxed()
            .toArray(Integer[]::new);
    cases.add(
        new Case(
            operator + " of " + channels + " " + depth,
            channels,
            depth,
            builder -> node(builder, operator, List.of(0), inputs),
            numbers,
            (image, n) -> OpenCv.apply(image, (in, out) -> call.run(in, out, n))));
  }
}
