<?xml version="1.0" encoding="UTF-8"?>
<!-- The steps around NAR's compilation. Paths are relative to the Maven module that calls them. -->
<project name="shim" xmlns:if="ant:if" xmlns:unless="ant:unless">
  <dirname property="tools" file="${ant.file.shim}"/>
  <property name="file" value="libgangway-${shim.abi}.so"/>
  <property name="library" location="target/shim/linux-${os.arch}/${file}"/>
  <property name="arm.library" location="target/shim/linux-aarch64/${file}"/>

  <!-- Other systems' cross compilers may come without a C library. -->
  <condition property="cross">
    <and>
      <equals arg1="${os.arch}" arg2="amd64"/>
      <isfalse value="${gangway.arm.skip}"/>
      <available file="/usr/bin/aarch64-linux-gnu-gcc"/>
      <available file="/usr/aarch64-linux-gnu/lib/libc.so"/>
    </and>
  </condition>

  <macrodef name="tool">
    <attribute name="name"/>
    <attribute name="output"/>
    <element name="args" implicit="true"/>
    <sequential>
      <local name="@{name}.error"/>
      <local name="@{name}.status"/>
      <exec executable="${tools}/@{name}" outputproperty="@{output}" errorproperty="@{name}.error"
            resultproperty="@{name}.status">
        <args/>
      </exec>
      <fail message="${@{name}.error}">
        <condition>
          <isfailure code="${@{name}.status}"/>
        </condition>
      </fail>
    </sequential>
  </macrodef>

  <!-- Finds the header, and decides whether NAR has anything to do. -->
  <target name="plan" depends="find-header,discard-stale">
    <condition property="skip" else="false">
      <or>
        <equals arg1="${include}" arg2=""/>
        <isset property="current"/>
      </or>
    </condition>
    <property if:set="cross" name="arm.skip" value="${skip}"/>
    <property name="arm.skip" value="true"/>
    <!-- NAR 3.10 cannot link objects whose path has a space, so then it works elsewhere. -->
    <condition property="elsewhere">
      <and>
        <isfalse value="${skip}"/>
        <contains string="${basedir}" substring=" "/>
      </and>
    </condition>
    <exec if:set="elsewhere" executable="mktemp" outputproperty="work" failonerror="true">
      <arg line="-d /tmp/gangway-nar.XXXXXXXX"/>
    </exec>
    <property name="work" location="target/nar"/>
    <mkdir dir="target"/>
    <propertyfile file="target/plan.properties">
      <entry key="shim.include" value="${include}"/>
      <entry key="shim.work" value="${work}"/>
      <entry key="shim.skip" value="${skip}"/>
      <entry key="shim.arm.skip" value="${arm.skip}"/>
    </propertyfile>
  </target>

  <target name="find-header">
    <!-- The boot library needs only the JDK's header. -->
    <condition property="include" value="${java.home}/include">
      <equals arg1="${shim.abi}" arg2="boot"/>
    </condition>
    <tool unless:set="include" name="find-header" output="include">
      <arg value="${shim.abi}"/>
      <arg value="${shim.requested}"/>
    </tool>
    <property file="target/plan.properties" prefix="previous"/>
    <condition property="libraries" value="2" else="1">
      <isset property="cross"/>
    </condition>
    <condition property="current">
      <and>
        <equals arg1="${include}" arg2="${previous.shim.include}"/>
        <available file="${library}"/>
        <resourcecount count="${libraries}">
          <fileset dir="target/shim" includes="*/${file}" erroronmissingdir="false"/>
        </resourcecount>
        <uptodate targetfile="${library}">
          <srcresources>
            <!-- A folder's own time stamp reveals a deleted file. -->
            <dirset dir="../src/${shim.sources}"/>
            <fileset dir=".." includes="pom.xml,src/${shim.sources}/**,src/build/**"/>
            <fileset dir="${include}" includes="mpi*.h"/>
          </srcresources>
        </uptodate>
      </and>
    </condition>
  </target>

  <target name="discard-stale" unless="current">
    <delete dir="target/shim"/>
    <delete dir="target/nar"/>
  </target>

  <!-- NAR succeeds even when it has compiled nothing, so its result is checked. -->
  <macrodef name="keep">
    <attribute name="from"/>
    <attribute name="as"/>
    <sequential>
      <pathconvert property="@{from}.built">
        <fileset dir="${shim.work}/@{from}" includes="**/${file}" erroronmissingdir="false"/>
      </pathconvert>
      <tool name="check-shim" output="ignored">
        <arg value="${@{from}.built}"/>
        <arg value="${shim.check}"/>
      </tool>
      <copy file="${@{from}.built}" tofile="@{as}"/>
    </sequential>
  </macrodef>

  <target name="collect">
    <keep from="own" as="${library}"/>
    <keep if:set="cross" from="arm" as="${arm.library}"/>
    <delete dir="${shim.work}"/>
  </target>

  <!-- Puts the shims and the boot library among jni-bridge's classes. -->
  <target name="bundle">
    <fileset id="shims" dir="../native" includes="*/target/shim/*/*.so"/>
    <fail>
      <condition>
        <resourcecount count="0">
          <fileset dir="../native" includes="*/target/shim/*/*.so" excludes="boot/**"/>
        </resourcecount>
      </condition>Found no MPI headers, so no shim was built. Install libopenmpi-dev or libmpich-dev (Debian), or
openmpi-devel or mpich-devel (Fedora); or put mpicc on PATH; or name the folder that holds mpi.h with
-Dgangway.openmpi.include=DIR or -Dgangway.mpich.include=DIR. scripts/demo installs what is missing.</fail>
    <!-- Not <sync>, which touches the folder, so that every later module would be recompiled. -->
    <property name="bundled" location="target/classes/io/gangway/bridge/shims"/>
    <copy todir="${bundled}">
      <fileset refid="shims"/>
      <cutdirsmapper dirs="3"/>
    </copy>
    <delete>
      <fileset dir="${bundled}">
        <present present="srconly" targetdir="../native">
          <regexpmapper from=".*/libgangway-(.*)\.so" to="\1/target/shim/\0"/>
        </present>
      </fileset>
    </delete>
    <pathconvert property="absent" pathsep=", " setonempty="false">
      <restrict>
        <filelist dir="../native">
          <file name="openmpi/target/shim"/>
          <file name="mpich/target/shim"/>
          <file name="abi/target/shim"/>
        </filelist>
        <not xmlns="antlib:org.apache.tools.ant.types.resources.selectors">
          <exists/>
        </not>
      </restrict>
      <regexpmapper from="([a-z]+)/target/shim$" to="\1"/>
    </pathconvert>
    <echo if:set="absent" level="warning"
          message="Shims left out, for want of their headers: ${absent}. See docs/building.md."/>
  </target>
</project>
