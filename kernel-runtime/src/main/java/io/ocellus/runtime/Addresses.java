package io.ocellus.runtime;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Finds the device that a cluster manager means, whatever order OpenCL lists the devices in. */
public final class Addresses {
  /**
   * What a device can be called. Either is empty if the driver does not tell it.
   *
   * @param uuid 32 hex digits
   * @param pci as in 0000:3b:00.0
   */
  public record Identity(String uuid, String pci) {}

  private Addresses() {}

  /**
   * The position of the device with this address: a UUID or a PCI address as nvidia-smi prints
   * them, or a number, which counts in PCI order as nvidia-smi does.
   *
   * @param visible the value of CUDA_VISIBLE_DEVICES, which hides the devices that it does not list
   */
  public static OptionalInt find(String address, List<Identity> devices, String visible) {
    // A container sees its one device under any number.
    if (devices.size() == 1) {
      return OptionalInt.of(0);
    }
    IntStream positions = IntStream.range(0, devices.size());
    String word = address.toLowerCase(Locale.ROOT);
    if (!word.matches("\\d{1,6}")) {
      String uuid = word.replaceAll("^gpu-|-", "");
      String pci = word.replaceFirst("^0000(?=\\p{XDigit}{4}:)", "");
      return positions
          .filter(
              i ->
                  !word.isEmpty()
                      && (devices.get(i).uuid().equals(uuid) || devices.get(i).pci().equals(pci)))
          .findFirst();
    }
    int number = Integer.parseInt(word);
    int rank =
        visible.matches("\\d{1,6}(,\\d{1,6})+")
            ? Arrays.stream(visible.split(","))
                .map(Integer::valueOf)
                .sorted()
                .toList()
                .indexOf(number)
            : number;
    // The host's numbers cannot be told from a list of UUIDs.
    return rank < 0 || visible.contains("-")
        ? OptionalInt.empty()
        : positions
            .boxed()
            .sorted(Comparator.comparing(i -> devices.get(i).pci()))
            .skip(rank)
            .mapToInt(i -> i)
            .findFirst();
  }
}
