package dev.tutti.transport.ucx;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.memory.BlockPool;
import dev.tutti.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/** What RDMA needs of memory, as far as that shows without the hardware. */
final class MemoryScenarios extends Scenarios {
  private final List<Long> unmapped = new ArrayList<>();

  /** It subscribes just as UCX's registration cache does. */
  @Scenario
  @SuppressWarnings("restricted")
  void aRegistrationCacheHearsOfPagesThatTheHeapGivesUp() throws Exception {
    Libucp ucp = Libucp.load(library());
    MethodHandle hear =
        MethodHandles.lookup().bind(this, "hear", methodType(void.class, int.class, long.class));
    FunctionDescriptor type = FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG);
    long handler = Linker.nativeLinker().upcallStub(hear, type, Arena.global()).address();
    int events = Abi.UNMAPPED | Abi.DEVICE_MEMORY_FREED;
    ucp.check(Native.call(ucp.find("ucm_set_event_handler"), events, 0, handler, 0, 0, 0), "hear");
    BlockPool pool = new BlockPool();
    long bytes = 1 << 20;
    long block = pool.take(bytes);

    pool.give(block, bytes);
    pool.clear();

    Native.call(ucp.find("ucm_unset_event_handler"), events, handler, 0);
    assertThat(unmapped).containsExactly(block, bytes);
  }

  void hear(int kind, long range) {
    if (kind == Abi.UNMAPPED) {
      unmapped.add(Raw.getLong(range));
      unmapped.add(Raw.getLong(range + Long.BYTES));
    }
  }
}
