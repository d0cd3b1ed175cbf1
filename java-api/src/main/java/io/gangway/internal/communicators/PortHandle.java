package io.gangway.internal.communicators;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.ProcessCalls;
import io.gangway.bridge.load.Loader;
import io.gangway.bridge.load.NativeEnvironment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** An open port, and the name service that ports are published in. */
public final class PortHandle extends Handle {
  /** Room for a name, since MPICH's outgrow its {@code MPI_MAX_PORT_NAME} on some networks. */
  private static final int NAME_BYTES = 4096;

  /** Services are as short as the shortest limit among the launchers' name servers. */
  private static final int SERVICE_BYTES = 255;

  public final String name;

  private PortHandle(String name) {
    super(ErrorClass.PORT);
    this.name = name;
  }

  public static PortHandle open(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Open_port")) {
      requirePorts(call);
      long info = Hints.of(call, withRoom(hints));
      Block name = call.reserve(NAME_BYTES + 1);
      call.check(ProcessCalls.openPort(info, name.address()));
      return new PortHandle(name.asText());
    }
  }

  /** Throws if the library was started without the means to reach other jobs. */
  public static void requirePorts(Call call) {
    if (Quirk.PORTS_NEED_A_SETTING.applies()
        && !String.valueOf(NativeEnvironment.get("MV2_SUPPORT_DPM")).matches("\\s*0*[1-9].*")) {
      throw call.refuse(
          ErrorClass.UNSUPPORTED_OPERATION,
          "MVAPICH2 reaches other jobs only if every rank is started with MV2_SUPPORT_DPM=1");
    }
  }

  public static void publish(String service, String port, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Publish_name")) {
      long info = Hints.of(call, hints);
      call.check(
          ProcessCalls.publish(checkedService(call, service), info, checkedName(call, port)));
    }
  }

  public static void unpublish(String service, String port, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Unpublish_name")) {
      long info = Hints.of(call, hints);
      call.check(
          ProcessCalls.unpublish(checkedService(call, service), info, checkedName(call, port)));
    }
  }

  public static Optional<String> lookUp(String service, Map<String, String> hints) {
    try (Call call = Call.open("MPI_Lookup_name")) {
      long info = Hints.of(call, withRoom(hints));
      long wanted = checkedService(call, service);
      if (Quirk.LOOK_UP_CRASHES_UNDER_SRUN.applies() && Loader.isUnderSrun()) {
        throw call.refuse(
            ErrorClass.UNSUPPORTED_OPERATION,
            "under srun this library can crash if the name is unpublished: use its own mpirun");
      }
      Block port = call.reserve(NAME_BYTES + 1);
      call.checkBlocking(() -> ProcessCalls.lookUp(wanted, info, port.address()));
      return Optional.of(port.asText());
    } catch (MpiException e) {
      if (e.errorClass() == ErrorClass.NAME) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The address of a C copy of a port's name, without the line end that a file may have added. */
  public static long checkedName(Call call, String port) {
    boolean fixed = Quirk.PORT_NAMES_ARE_SHORT.applies();
    int room = fixed ? Constants.number("MPI_MAX_PORT_NAME") : NAME_BYTES;
    return call.text("the port's name", port.strip(), room - 1, ErrorClass.PORT);
  }

  /** From 4.1 on, the MPICH family writes a long name only if it is told that there is room. */
  private static Map<String, String> withRoom(Map<String, String> hints) {
    Map<String, String> all = new HashMap<>(hints);
    all.put("port_name_size", Integer.toString(NAME_BYTES));
    return all;
  }

  /** MPICH's launcher gets a service's name unquoted, in a line of {@code key=value} words. */
  private static long checkedService(Call call, String service) {
    if (!service.matches("[!-~&&[^=;]]{1," + SERVICE_BYTES + "}")) {
      String rule = "1 to " + SERVICE_BYTES + " printable ASCII characters, without space, = or ;";
      throw call.refuse(ErrorClass.ARGUMENT, "the service \"" + service + "\" must be " + rule);
    }
    return call.text(service);
  }

  @Override
  public int freeHandle() {
    try (Call call = Call.openAnytime("MPI_Close_port")) {
      return ProcessCalls.closePort(call.text(name));
    }
  }

  @Override
  public String toString() {
    return "the port " + name;
  }
}
