<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gangway</groupId>
    <artifactId>gangway-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gangway-foreign-api</artifactId>
  <description>Package io.gangway.foreign: memory segments, for JDK 22 and later.</description>

  <!-- Maven may run on JDK 17, so the tools come from foreign.jdk. Without one, nothing is built. -->
  <properties>
    <maven.compiler.release>22</maven.compiler.release>
    <maven.compiler.fork>true</maven.compiler.fork>
    <maven.compiler.executable>${foreign.jdk}/bin/javac</maven.compiler.executable>
    <maven.main.skip>${foreign.absent}</maven.main.skip>
    <maven.test.skip>${foreign.absent}</maven.test.skip>
    <gangway.unpublished>${foreign.absent}</gangway.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.gangway</groupId>
      <artifactId>gangway-java-api</artifactId>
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
            <id>find-jdk</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target xmlns:if="ant:if">
                <exec executable="bash" outputproperty="foreign.jdk" logError="true" failonerror="true">
                  <arg file="src/build/find-jdk"/>
                  <arg value="${java.home}"/>
                </exec>
                <condition property="foreign.absent" else="false">
                  <length string="${foreign.jdk}" length="0"/>
                </condition>
                <echo if:true="${foreign.absent}" level="warning"
                      message="Leaving out io.gangway.foreign, which needs a JDK 22 or later: install one, or pass -Dforeign.jdk=HOME"/>
                <mkdir dir="target"/>
                <propertyfile file="target/jdk.properties">
                  <entry key="foreign.jdk" value="${foreign.jdk}"/>
                  <entry key="foreign.absent" value="${foreign.absent}"/>
                </propertyfile>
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
            <phase>initialize</phase>
            <goals>
              <goal>read-project-properties</goal>
            </goals>
            <configuration>
              <files>
                <file>${project.build.directory}/jdk.properties</file>
              </files>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
          <archive>
            <!-- JDK 17 could not read a descriptor, and would refuse the whole folder as a module path. -->
            <manifestEntries>
              <Automatic-Module-Name>io.gangway.foreign</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <jvm>${foreign.jdk}/bin/java</jvm>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <javadocExecutable>${foreign.jdk}/bin/javadoc</javadocExecutable>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <!-- What .mvn/jvm.config gives Error Prone where the compiler runs inside Maven. -->
              <compilerArgs combine.children="append">
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.main=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.model=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.processing=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED</arg>
                <arg>-J--add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED</arg>
                <arg>-J--add-opens=jdk.compiler/com.sun.tools.javac.comp=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
