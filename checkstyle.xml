<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Faults and missing documentation. Layout is the formatter's job. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>

  <!-- Checkstyle cannot parse module descriptors. -->
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="module-info\.java$"/>
  </module>

  <!-- Javadoc is demanded of what users call. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MissingJavadoc"/>
    <property name="files" value="^(?!.*/(java-api|classic-api|mpj-api|junit-extension|foreign-api)/src/main/java/(?!.*/internal/|io/gangway/mpj/))"/>
  </module>

  <!-- Package mpi keeps the names of the bindings that it replaces, such as MPI.Init. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MethodName|TypeName"/>
    <property name="files" value="/(classic|mpj)-api/src/main/java/mpi/"/>
  </module>

  <!-- Error Prone asks for this name when a result is dropped on purpose. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="UnusedLocalVariable"/>
    <property name="message" value="'unused"/>
  </module>

  <module name="SuppressWarningsFilter"/>

  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>

    <module name="CovariantEquals"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyCatchBlock">
      <property name="exceptionVariableName" value="expected"/>
    </module>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="IllegalImport"/>
    <module name="NeedBraces"/>
    <module name="NoFinalizer"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>

    <module name="MethodName"/>
    <module name="ModifierOrder"/>
    <module name="OneTopLevelClass"/>
    <module name="OuterTypeFilename"/>
    <module name="PackageName"/>
    <module name="TypeName"/>

    <module name="InvalidJavadocPosition"/>
    <module name="MissingJavadocMethod">
      <property name="scope" value="protected"/>
    </module>
    <module name="MissingJavadocType">
      <property name="scope" value="protected"/>
    </module>
  </module>
</module>
