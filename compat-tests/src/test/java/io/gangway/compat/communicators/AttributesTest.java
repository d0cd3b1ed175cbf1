package io.gangway.compat.communicators;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gangway.AttributeKey;
import io.gangway.Attributes;
import io.gangway.Communicator;
import io.gangway.Datatype;
import io.gangway.Duplication;
import io.gangway.ErrorClass;
import io.gangway.JobInfo;
import io.gangway.compat.support.Intel;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

class AttributesTest {
  private final List<String> deleted = new ArrayList<>();

  @MpiTest(ranks = 1)
  void valuesAreDeletedWhenReplacedRemovedOrClosed(Communicator world) {
    AttributeKey<String> first = AttributeKey.of("same", value -> null, deleted::add);
    AttributeKey<String> second = AttributeKey.of("same", value -> null, deleted::add);
    try (Communicator comm = world.duplicate()) {
      Attributes attributes = comm.attributes();
      attributes.set(first, "replaced");
      attributes.set(first, "removed");
      assertThat(attributes.get(first)).hasValue("removed");
      assertThat(attributes.get(second)).isEmpty();
      assertThat(attributes.remove(first)).isTrue();
      assertThat(attributes.remove(first)).isFalse();
      attributes.set(first, "older");
      attributes.set(second, "newer");
    }
    assertThat(deleted).containsExactly("replaced", "removed", "newer", "older");
  }

  @MpiTest
  void onlyDuplicatesGetCopies(Communicator world) {
    AttributeKey<Integer> local = AttributeKey.of("local");
    AttributeKey<Integer> shared = AttributeKey.inherited("shared");
    AttributeKey<Integer> depth = AttributeKey.of("depth", value -> value + 1, value -> {});
    List.of(local, shared, depth).forEach(key -> world.attributes().set(key, 1));
    Duplication pending = world.duplicateAsync();
    world.attributes().set(depth, 10);
    try (Communicator early = pending.communicator();
        Communicator late = world.duplicate();
        Communicator hinted = late.duplicate(Map.of());
        Communicator part = world.split(0, 0)) {
      assertThat(early.attributes().get(depth)).hasValue(2);
      assertThat(late.attributes().get(depth)).hasValue(11);
      assertThat(hinted.attributes().get(depth)).hasValue(12);
      assertThat(late.attributes().get(shared)).hasValue(1);
      assertThat(late.attributes().get(local)).isEmpty();
      assertThat(part.attributes().get(shared)).isEmpty();
    }
  }

  @MpiTest
  void callbacksMayCallMpi(Communicator world) {
    AttributeKey<Communicator> inner =
        AttributeKey.of("inner", Communicator::duplicate, Communicator::close);
    Communicator copied;
    try (Communicator outer = world.duplicate()) {
      outer.attributes().set(inner, world.split(0, -world.rank()));
      try (Communicator copy = outer.duplicate()) {
        copied = copy.attributes().get(inner).orElseThrow();
        assertThat(Members.of(copied, world.rank())).containsExactly(1, 0);
      }
    }
    assertRefused(ErrorClass.COMMUNICATOR, "closed", copied::barrier);
  }

  @MpiTest(ranks = 1)
  void aCallbackThatThrowsLosesNothing(Communicator world) {
    Communicator comm = world.duplicate();
    comm.attributes()
        .set(AttributeKey.<String>of("good", value -> "copy", deleted::add), "original");
    comm.attributes()
        .set(
            AttributeKey.<String>of("bad", value -> "" + Integer.valueOf(value), Integer::valueOf),
            "text");
    assertThatThrownBy(comm::duplicate).isInstanceOf(NumberFormatException.class);
    assertThatThrownBy(comm::duplicateAsync).isInstanceOf(NumberFormatException.class);
    assertThatThrownBy(comm::close).isInstanceOf(NumberFormatException.class);
    assertThat(deleted).containsExactly("copy", "copy", "original");
    assertRefused(ErrorClass.COMMUNICATOR, "closed", comm::barrier);
  }

  @MpiTest(ranks = 1)
  void aDatatypesCopiesAreDeletedIfALaterOneFails() {
    try (Datatype type = Datatype.INT.duplicate()) {
      Attributes attributes = type.attributes();
      attributes.set(AttributeKey.<String>of("good", value -> "copy", deleted::add), "original");
      attributes.set(
          AttributeKey.<String>of("bad", value -> "" + Integer.valueOf(value), value -> {}), "x");
      assertThatThrownBy(type::duplicate).isInstanceOf(NumberFormatException.class);
      assertThat(deleted).containsExactly("copy");
    }
  }

  @MpiTest
  void theJobDescribesItself(Communicator world, MpiLauncher library) {
    assertThat(world.maxTag()).isGreaterThanOrEqualTo(32_767);
    assertThat(JobInfo.programNumber()).hasValue(0);
    assertThat(JobInfo.parent()).isEmpty();
    assertThat(JobInfo.hostRank()).isEqualTo(Communicator.NO_RANK);
    assertThat(JobInfo.ioRank()).isEqualTo(Communicator.ANY_SOURCE);
    assertThat(JobInfo.isTimeGlobal()).isEqualTo(Intel.is(library));
    assertThat(JobInfo.universeSize().orElse(1)).isPositive();
    assertThat(JobInfo.lastErrorCode().orElseThrow())
        .isGreaterThanOrEqualTo(ErrorClass.WINDOW.code());
    assertThat(JobInfo.isMainThread()).isTrue();
    assertThat(CompletableFuture.supplyAsync(JobInfo::isMainThread).join()).isFalse();
  }

  @MpiTest(ranks = 1)
  void errorClassesHaveNumbersOfTheirOwn() {
    for (ErrorClass kind : ErrorClass.values()) {
      assertThat(ErrorClass.ofCode(kind.code())).isEqualTo(kind);
    }
  }
}
