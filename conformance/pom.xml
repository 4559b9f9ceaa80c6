<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.narrowcast</groupId>
    <artifactId>narrowcast</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>conformance</artifactId>
  <description>Runs generated kernels against independent results, on every path.</description>

  <properties>
    <unpublished>true</unpublished>
    <compiled.specs>${project.build.directory}/specs</compiled.specs>
    <jvm.flags>-Xmx2g -XX:+UseSerialGC -Dconformance.classes="${compiled.specs}"</jvm.flags>
    <!-- Tests run on every path, unless a profile picks a single run. -->
    <every.path.skip>false</every.path.skip>
    <single.run.skip>true</single.run.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>runtime</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>runtime-x86</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>dsl-annotations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>dsl-processor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.narrowcast</groupId>
      <artifactId>toolkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- With no main sources, target/classes is on the class path but does not exist. -->
            <arg>-Xlint:-path</arg>
          </compilerArgs>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>io.github.narrowcast</groupId>
              <artifactId>dsl-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <!-- The JVMs of one build share the specs that tests compile; the next starts afresh. -->
            <id>forget-compiled-specs</id>
            <phase>process-test-classes</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${compiled.specs}</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>${every.path.skip}</skip>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <skip>${single.run.skip}</skip>
              <argLine>${jvm.flags} ${single.run.flags}</argLine>
            </configuration>
          </execution>
          <execution>
            <id>scalar</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/scalar.args</argLine>
              <reportNameSuffix>scalar</reportNameSuffix>
              <excludedGroups>portable</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>vector-128</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/vector-128.args</argLine>
              <reportNameSuffix>vector-128</reportNameSuffix>
              <excludedGroups>portable</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>vector-256</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/vector-256.args</argLine>
              <reportNameSuffix>vector-256</reportNameSuffix>
            </configuration>
          </execution>
          <execution>
            <id>vector-512</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/vector-512.args</argLine>
              <reportNameSuffix>vector-512</reportNameSuffix>
              <excludedGroups>portable</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>avx2</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/avx2.args</argLine>
              <reportNameSuffix>avx2</reportNameSuffix>
              <excludedGroups>portable,conversions</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>avx-vnni</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/avx-vnni.args</argLine>
              <reportNameSuffix>avx-vnni</reportNameSuffix>
              <excludedGroups>portable,conversions</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>avx512-vnni</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/avx512-vnni.args</argLine>
              <reportNameSuffix>avx512-vnni</reportNameSuffix>
              <excludedGroups>portable,conversions</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>avx512-bf16</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/avx512-bf16.args</argLine>
              <reportNameSuffix>avx512-bf16</reportNameSuffix>
              <excludedGroups>portable,conversions</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <id>no-c2</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/no-c2.args</argLine>
              <reportNameSuffix>no-c2</reportNameSuffix>
              <groups>smoke</groups>
            </configuration>
          </execution>
          <execution>
            <id>no-avx</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/no-avx.args</argLine>
              <reportNameSuffix>no-avx</reportNameSuffix>
              <groups>smoke</groups>
            </configuration>
          </execution>
          <execution>
            <id>no-vector-module</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${jvm.flags} @src/test/paths/no-vector-module.args</argLine>
              <reportNameSuffix>no-vector-module</reportNameSuffix>
              <groups>smoke</groups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- -Pdigests: all 2^32 floats through each cast kernel, and nothing else. -->
      <id>digests</id>
      <properties>
        <every.path.skip>true</every.path.skip>
        <single.run.skip>false</single.run.skip>
        <single.run.flags>${test.jvm.flags}</single.run.flags>
        <digests.all>.*</digests.all>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <test>DigestTest</test>
              <systemPropertyVariables>
                <digests.all>${digests.all}</digests.all>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- -Dconformance.path=vector-256: every test on one of src/test/paths alone. -->
      <id>one-path</id>
      <activation>
        <property>
          <name>conformance.path</name>
        </property>
      </activation>
      <properties>
        <every.path.skip>true</every.path.skip>
        <single.run.skip>false</single.run.skip>
        <single.run.flags>@src/test/paths/${conformance.path}.args</single.run.flags>
      </properties>
    </profile>
  </profiles>
</project>
