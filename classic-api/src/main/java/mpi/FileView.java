package mpi;

/** The part of a file that a rank sees, as given to {@link File#setView}. */
public final class FileView {
  private final long displacement;
  private final Datatype elementType;
  private final Datatype fileType;
  private final String representation;

  /** Describes a view. */
  public FileView(long disp, Datatype etype, Datatype fileType, String datarep) {
    displacement = disp;
    elementType = etype;
    this.fileType = fileType;
    representation = datarep;
  }

  /** Returns the byte at which the view starts. */
  public long getDisp() {
    return displacement;
  }

  /** Returns the type that offsets count in. */
  public Datatype getEType() {
    return elementType;
  }

  /** Returns the pattern of visible parts, which repeats through the file. */
  public Datatype getFileType() {
    return fileType;
  }

  /** Returns the name of the data representation, such as {@code native}. */
  public String getDataRep() {
    return representation;
  }
}
