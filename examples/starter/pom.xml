<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- A project to copy. It is no module of Gangway's build: docs/packages.md says how to use it. -->
  <groupId>example</groupId>
  <artifactId>starter</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.gangway</groupId>
        <artifactId>gangway-bom</artifactId>
        <version>0.1.0-SNAPSHOT</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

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
    <finalName>starter</finalName>
    <plugins>
      <!-- The defaults of Maven 3.8 know neither Java 17 nor JUnit 5. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <filters>
            <filter>
              <artifact>*:*</artifact>
              <excludes>
                <exclude>**/module-info.class</exclude>
                <exclude>META-INF/MANIFEST.MF</exclude>
              </excludes>
            </filter>
          </filters>
          <transformers>
            <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
              <mainClass>starter.Pi</mainClass>
              <manifestEntries>
                <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
              </manifestEntries>
            </transformer>
          </transformers>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- For built packages. It is not needed after "mvn install" in a clone of Gangway. -->
      <id>packages</id>
      <activation>
        <property>
          <name>gangway.repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>gangway</id>
          <url>${gangway.repository}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>
</project>
