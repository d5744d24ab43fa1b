package io.ocellus.jobs;

import io.ocellus.engine.DeviceReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "devices",
    description = "List this machine's devices and codecs, and how to get those that are missing.")
final class DevicesCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Override
  public Integer call() {
    DeviceReport.lines().forEach(spec.commandLine().getOut()::println);
    return 0;
  }
}
