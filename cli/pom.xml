<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-cli</artifactId>
  <description>The gangway command, and the distribution.</description>

  <properties>
    <gangway.unpublished>true</gangway.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-java-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-classic-api</artifactId>
    </dependency>
    <!-- This only has it built first. Its jar must share no class path with the classic one. -->
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-mpj-api</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-analysis</artifactId>
    </dependency>
    <!-- This only has it built first. It has no jar where no JDK 22 or later is installed. -->
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-foreign-api</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
    </dependency>
    <!-- Gangway does not use it. It is in the distribution for the job scripts that name its jar. -->
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna-jpms</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-junit-extension</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>distribution</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <sync todir="target/gangway/lib">
                  <fileset dir="../foreign-api/target" includes="gangway-foreign-api-${project.version}.jar"
                           erroronmissingdir="false"/>
                  <mappedresources>
                    <restrict>
                      <path>
                        <path refid="maven.runtime.classpath"/>
                        <pathelement location="target/${project.build.finalName}.jar"/>
                      </path>
                      <name name="*.jar"/>
                    </restrict>
                    <flattenmapper/>
                  </mappedresources>
                </sync>
                <!-- Build scripts and IDE settings for MPJ Express name these two. -->
                <jar destfile="target/gangway/lib/mpj.jar">
                  <zipfileset src="../mpj-api/target/gangway-mpj-api-${project.version}.jar" excludes="META-INF/MANIFEST.MF"/>
                  <manifest>
                    <attribute name="Class-Path"
                               value="gangway-java-api-${project.version}.jar gangway-jni-bridge-${project.version}.jar"/>
                  </manifest>
                </jar>
                <jar destfile="target/gangway/lib/starter.jar" whenmanifestonly="create">
                  <manifest>
                    <attribute name="Main-Class" value="runtime.starter.MPJRun"/>
                    <attribute name="Class-Path" value="${project.build.finalName}.jar"/>
                  </manifest>
                </jar>
                <copy todir="target/gangway/bin">
                  <fileset dir="src/main/sh"/>
                </copy>
                <chmod dir="target/gangway/bin" includes="*" perm="755"/>
                <copy file="src/main/dist/THIRD-PARTY.md" todir="target/gangway"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <properties>
        <archive.folder>gangway-${project.version}</archive.folder>
        <archive.docs>*-${project.version}-sources.jar,*-${project.version}-javadoc.jar</archive.docs>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>archive</id>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <!-- Entries get fixed modes, so the builder's umask cannot lock other users out. -->
                    <tar destfile="../target/packages/${archive.folder}-linux-${os.arch}.tar.gz"
                         compression="gzip" longfile="posix">
                      <tarfileset dir="target/gangway" includes="bin/*" prefix="${archive.folder}" filemode="755"/>
                      <tarfileset dir="target/gangway" includes="lib/*,THIRD-PARTY.md" prefix="${archive.folder}"/>
                      <tarfileset dir="../java-api/target" includes="${archive.docs}" prefix="${archive.folder}/api"/>
                      <tarfileset dir="../classic-api/target" includes="${archive.docs}" prefix="${archive.folder}/api"/>
                      <tarfileset dir="../mpj-api/target" includes="${archive.docs}" prefix="${archive.folder}/api"/>
                      <tarfileset dir=".." includes="README.md,docs/**,examples/src/main/**,examples/starter/**"
                                  excludes="**/target/**,examples/starter/build/**,**/.gradle/**,**/.kotlin/**" prefix="${archive.folder}"/>
                    </tar>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
