<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-native</artifactId>
  <packaging>pom</packaging>
  <description>The C shim: one source tree, which a sub-module compiles for each ABI; and the boot library.</description>

  <modules>
    <module>boot</module>
    <module>openmpi</module>
    <module>mpich</module>
    <module>abi</module>
  </modules>

  <properties>
    <!-- The folder that holds an ABI's header, or "none" to leave it out. Empty means: search. -->
    <gangway.openmpi.include/>
    <gangway.mpich.include/>
    <gangway.abi.include/>
    <!-- Leaves out the shims for Arm, even if Debian's cross compiler is there. -->
    <gangway.arm.skip>false</gangway.arm.skip>
    <shim.sources>main</shim.sources>
    <shim.check>lenient</shim.check>
  </properties>

  <profiles>
    <profile>
      <id>lint</id>
      <properties>
        <shim.check>strict</shim.check>
      </properties>
    </profile>
    <profile>
      <!-- Active in the sub-modules only, which set shim.abi and shim.macro. -->
      <id>shim</id>
      <activation>
        <file>
          <exists>${basedir}/../src/build/shim.xml</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>plan</id>
                <phase>initialize</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <ant antfile="../src/build/shim.xml" target="plan"/>
                  </target>
                </configuration>
              </execution>
              <execution>
                <id>collect</id>
                <phase>process-classes</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <skip>${shim.skip}</skip>
                  <target>
                    <ant antfile="../src/build/shim.xml" target="collect"/>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>properties-maven-plugin</artifactId>
            <version>1.2.1</version>
            <executions>
              <execution>
                <phase>generate-sources</phase>
                <goals>
                  <goal>read-project-properties</goal>
                </goals>
                <configuration>
                  <files>
                    <file>${project.build.directory}/plan.properties</file>
                  </files>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.github.maven-nar</groupId>
            <artifactId>nar-maven-plugin</artifactId>
            <version>3.10.1</version>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>nar-compile</goal>
                </goals>
              </execution>
              <execution>
                <!-- The same source, headers and options, for Arm. -->
                <id>arm</id>
                <phase>compile</phase>
                <goals>
                  <goal>nar-compile</goal>
                </goals>
                <configuration>
                  <skip>${shim.arm.skip}</skip>
                  <targetDirectory>${shim.work}/arm</targetDirectory>
                  <c>
                    <prefix>aarch64-linux-gnu-</prefix>
                  </c>
                  <linker>
                    <prefix>aarch64-linux-gnu-</prefix>
                  </linker>
                </configuration>
              </execution>
            </executions>
            <configuration>
              <skip>${shim.skip}</skip>
              <!-- NAR has Linux defaults under the name of g++ only; gcc does the work all the same. -->
              <aol>${os.arch}-Linux-gpp</aol>
              <targetDirectory>${shim.work}/own</targetDirectory>
              <output>gangway-${shim.abi}</output>
              <c>
                <name>gcc</name>
                <sourceDirectory>${project.basedir}/../src/${shim.sources}</sourceDirectory>
                <clearDefaultOptions>true</clearDefaultOptions>
                <options>
                  <option>-c</option>
                  <option>-std=gnu17</option>
                  <option>-O2</option>
                  <option>-Wall</option>
                  <option>-Wextra</option>
                  <option>-Werror</option>
                  <option>-fPIC</option>
                  <option>-fvisibility=hidden</option>
                  <option>-D${shim.macro}</option>
                  <option>-isystem${shim.include}</option>
                  <option>-isystem${java.home}/include</option>
                  <option>-isystem${java.home}/include/linux</option>
                </options>
              </c>
              <linker>
                <name>gcc</name>
                <options>
                  <!-- A library may lack the newer MPI functions; they must bind only when called. -->
                  <option>-Wl,-z,lazy</option>
                  <!-- Before glibc 2.34, dlsym is in libdl. -->
                  <option>-Wl,--push-state,--no-as-needed,-l:libdl.so.2,--pop-state</option>
                </options>
              </linker>
              <libraries>
                <library>
                  <type>jni</type>
                  <linkCPP>false</linkCPP>
                </library>
              </libraries>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
