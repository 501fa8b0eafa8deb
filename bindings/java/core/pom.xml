<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.pqskip</groupId>
    <artifactId>pqskip-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>pqskip-core</artifactId>
  <description>The Java API of pqskip, with its native library. It has no dependencies.</description>

  <properties>
    <pqskip.cargo.profile>dist</pqskip.cargo.profile>
    <pqskip.native.skip>false</pqskip.native.skip>
    <!-- A heap that is resident from the start lets a test see native memory grow. -->
    <pqskip.test.options>-Xms160m -Xmx160m -XX:+AlwaysPreTouch -XX:+UseSerialGC</pqskip.test.options>
    <pqskip.jni.headers>${project.build.directory}/jni-headers</pqskip.jni.headers>
  </properties>

  <dependencies>
    <!-- The tests write their files with parquet-java, and compare filters with its own. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The C compiler checks the shim's signatures against these headers. -->
          <compilerArgs combine.children="append">
            <arg>-h</arg>
            <arg>${pqskip.jni.headers}</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/pqskip/TestFiles.class</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>native-library</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${pqskip.native.skip}</skip>
              <executable>${pqskip.root}/bindings/jni/build</executable>
              <arguments>
                <argument>${pqskip.cargo.profile}</argument>
                <argument>${java.home}</argument>
                <argument>${pqskip.jni.headers}</argument>
                <argument>${project.build.outputDirectory}/dev/pqskip/native</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
