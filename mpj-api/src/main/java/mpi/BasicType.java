package mpi;

import io.gangway.mpj.Element;
import io.gangway.mpj.Layout;

/** A predefined type, such as {@link MPI#INT}. */
public class BasicType extends Datatype {
  BasicType(Element element) {
    super(Layout.of(element));
  }
}
