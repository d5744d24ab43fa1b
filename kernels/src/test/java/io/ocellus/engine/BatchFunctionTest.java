package io.ocellus.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ocellus.codec.DecodeMode;
import io.ocellus.graph.BatchFunction;
import io.ocellus.graph.Graph;
import io.ocellus.graph.GraphBuilder;
import io.ocellus.graph.HostFunction;
import io.ocellus.graph.Load;
import io.ocellus.image.Depth;
import io.ocellus.image.Heap;
import io.ocellus.image.Image;
import io.ocellus.image.ImageException;
import io.ocellus.image.Shape;
import io.ocellus.ops.decode.Decode;
import io.ocellus.ops.encode.ToTensor;
import io.ocellus.ops.stats.Stats;
import io.ocellus.ops.stats.Tallies;
import io.ocellus.runtime.Context;
import io.ocellus.runtime.Device;
import io.ocellus.runtime.Devices;
import io.ocellus.runtime.Faults;
import io.ocellus.testing.Runs;
import io.ocellus.value.Precision;
import io.ocellus.value.Tensor;
import io.ocellus.value.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Frames that wait for a worker outside the engine. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BatchFunctionTest {
  private static final Shape SHAPE = new Shape(256, 128, 1, Depth.U8);
  private static final int WIDTH = 4;

  /** Answers on other threads, after the delay that each value is given. */
  private record Outside(
      Type takes,
      Type gives,
      Function<Object, CompletableFuture<?>> delay,
      UnaryOperator<Object> function)
      implements BatchFunction, BatchFunction.Worker {
    @Override
    public Worker start(Device card) {
      return this;
    }

    @Override
    public int width() {
      return WIDTH;
    }

    @Override
    public CompletableFuture<Answer> ask(Object value) {
      return delay.apply(value).thenApplyAsync(unused -> () -> function.apply(value));
    }

    @Override
    public void close() {}
  }

  @AfterEach
  void nothingIsStillHeld() {
    assertThat(Resources.now().isIdle()).isTrue();
  }

  @Test
  void answersInAnyOrderReachTheirRowsAndElementsOnce() {
    for (DeviceChoice device : Runs.DEVICES) {
      Random random = new Random(23);
      List<Object> asked = new ArrayList<>();
      Outside images =
          images(
              number -> {
                asked.add(number);
                return after(random.nextInt(4));
              });
      GraphBuilder graph = new GraphBuilder();
      graph.output(mean(graph, images, graph.sharedInput(0)));
      int element = graph.element(graph.input(1), 0);
      graph.output(graph.forEach(element, mean(graph, images, element)));
      List<Object[]> rows =
          IntStream.range(0, 60)
              .mapToObj(i -> new Object[] {i / 3, List.of(100 + i, 170 + i)})
              .toList();

      List<Object[]> results = Runs.run(device, graph.build(), rows).rows();

      for (int i = 0; i < rows.size(); i++) {
        int shared = i / 3;
        assertThat(results.get(i)).containsExactly((double) shared, List.of(100.0 + i, 170.0 + i));
      }
      assertThat(asked).hasSize(20 + 120).doesNotHaveDuplicates();
    }
  }

  @Test
  void rowsGoOnBehindASlowAnswerUntilTheWindowIsFull() {
    for (DeviceChoice device : Runs.DEVICES) {
      AtomicInteger asked = new AtomicInteger();
      AtomicInteger askedMeanwhile = new AtomicInteger();
      CompletableFuture<Void> manyAsked = new CompletableFuture<>();
      CompletableFuture<?> slow =
          manyAsked
              .thenCompose(unused -> after(1000))
              .thenRun(() -> askedMeanwhile.set(asked.get()));
      Outside images =
          images(
              number -> {
                if (asked.incrementAndGet() == 10 * WIDTH) {
                  manyAsked.complete(null);
                }
                return number.equals(0) ? slow : after(0);
              });
      int most = (int) (Heap.SMALL_ROW / SHAPE.bytes()) + 2 * WIDTH;

      Runs.Results results = Runs.run(device, means(images), numbers(2 * most));

      assertThat(askedMeanwhile).hasValueBetween(10 * WIDTH, most);
      IntStream.range(0, 2 * most).forEach(i -> assertThat(results.first(i)).isEqualTo(i % 256.0));
    }
  }

  @Test
  void aBadValueIsItsRowsFailureAndAFaultEndsTheRun() {
    for (DeviceChoice device : Runs.DEVICES) {
      ImageException bad = new ImageException("bad");
      Outside failing =
          new Outside(
              Type.Scalar.INT,
              Type.CALLERS,
              number -> after(0),
              number -> number.equals(1) ? bad : null);
      assertThat(Runs.run(device, means(failing), numbers(3)).rows())
          .extracting(row -> row[0])
          .containsExactly(null, bad, null);

      Outside broken =
          images(
              number ->
                  number.equals(30)
                      ? CompletableFuture.failedFuture(new IOException("gone"))
                      : after(0));
      assertThatThrownBy(() -> Runs.run(device, means(broken), numbers(50)))
          .hasRootCauseMessage("gone");
    }
  }

  @Test
  void rowsGetTheirAnswersInJavaOnceTheDeviceIsLost() {
    WatchedDevice card = new WatchedDevice(Devices.find().usable(Device.Type.CPU).get(0));
    Engine engine = new Engine(Runs.OPTIONS.on(DeviceChoice.AUTO), options -> List.of(card));
    Iterator<Row<Object>> rows =
        numbers(20).stream().map(row -> new Row<Object>(row, 0, row)).iterator();
    List<Object> means = new ArrayList<>();
    Context.open().forEach(Context::retire);

    Faults.inject(Faults.Call.CONTEXT::equals);
    try (Run<Object> run =
        engine.run(means(images(number -> after(2))), rows, (counter, amount) -> {})) {
      run.forEachRemaining(row -> means.add(row.values()[0]));
    } finally {
      Faults.stop();
    }

    assertThat(means).isEqualTo(IntStream.range(0, 20).asDoubleStream().boxed().toList());
    assertThat(card.reasonToRest()).isNotNull();
  }

  @Test
  void aWorkerTakesTensorsAndAnEdgeOfAnotherTypeIsRefused() {
    Outside model =
        new Outside(
            Tensor.FIELDS,
            Type.Scalar.FLOAT,
            tensor -> after(1),
            value -> ((Tensor) value).data().memory()[((Tensor) value).data().start()]);
    GraphBuilder graph = new GraphBuilder();
    int image = graph.image(new Load(), graph.input(0));
    graph.output(
        graph.ask(
            model,
            graph.read(
                new ToTensor(List.of(0.0), List.of(1.0), true, true, Precision.F32), image)));
    for (DeviceChoice device : Runs.DEVICES) {
      assertThat(
              Runs.run(device, graph.build(), Runs.rowsOf(List.of(filled(51), filled(255)))).rows())
          .extracting(row -> row[0])
          .containsExactly(0.2f, 1f);
    }

    assertThatThrownBy(() -> graph.ask(model, graph.shape(image)))
        .hasMessageContainingAll("Composite", "Shape");
    assertThatThrownBy(() -> Decode.of(graph, graph.constant(7), DecodeMode.GRAY))
        .hasMessageContainingAll("byte[]", "Integer");
  }

  private static Outside images(Function<Object, CompletableFuture<?>> delay) {
    return new Outside(
        Type.Scalar.INT, new Type.Host(Image.class), delay, number -> filled((Integer) number));
  }

  private static Graph means(BatchFunction images) {
    GraphBuilder graph = new GraphBuilder();
    graph.output(mean(graph, images, graph.input(0)));
    return graph.build();
  }

  private static int mean(GraphBuilder graph, BatchFunction images, int number) {
    int tallies = graph.apply(new Tallies(), graph.image(new Load(), graph.ask(images, number)));
    return graph.call(
        HostFunction.of(Stats.class, Double.class, Stats::mean),
        graph.read(new Stats.FromTallies(), tallies));
  }

  private static List<Object[]> numbers(int count) {
    return Runs.rowsOf(IntStream.range(0, count).boxed().toList());
  }

  private static Image filled(int value) {
    Image image = Image.zeros(SHAPE);
    Arrays.fill(image.data(), (byte) value);
    return image;
  }

  private static CompletableFuture<Void> after(int millis) {
    return new CompletableFuture<Void>().completeOnTimeout(null, millis, TimeUnit.MILLISECONDS);
  }
}
