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

  <artifactId>pqskip-compatibility</artifactId>
  <description>A program written against release 1.0. It runs from a jar in which maven-shade has relocated pqskip.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <pqskip.module.name>example</pqskip.module.name>
    <skipTests>false</skipTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pqskip</groupId>
      <artifactId>pqskip-parquet</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-runtime</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/relocated.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.pqskip:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>dev.pqskip</pattern>
                  <shadedPattern>example.shaded.skip</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.pqskip</excludeGroupIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <executable>${java.home}/bin/java</executable>
              <commandlineArgs>
                -Xcheck:jni --enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1
                -cp ${project.build.directory}/relocated.jar:${project.build.directory}/lib/*
                example.Host ${pqskip.root}/samples/logs.parquet ${project.build.directory}
              </commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
