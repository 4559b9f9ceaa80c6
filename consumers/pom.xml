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

  <artifactId>consumers</artifactId>
  <description>Uses Narrowcast as other projects do: from the manual, and at scale.</description>

  <properties>
    <unpublished>true</unpublished>
    <test.jvm.flags>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC --add-modules jdk.incubator.vector</test.jvm.flags>
    <consumer.home>${project.build.directory}/home</consumer.home>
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
      <groupId>org.eclipse.jdt</groupId>
      <artifactId>ecj</artifactId>
      <version>3.47.0</version>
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
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Real builds against installed jars, under a home directory of their own. -->
      <id>consumers</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>install</goal>
                </goals>
                <configuration>
                  <scope>test</scope>
                  <localRepositoryPath>${consumer.home}/.m2/repository</localRepositoryPath>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>consumer-builds</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>**/*IT.java</include>
                  </includes>
                  <systemPropertyVariables>
                    <consumer.home>${consumer.home}</consumer.home>
                    <narrowcast.version>${project.version}</narrowcast.version>
                    <outer.maven>${maven.home}</outer.maven>
                    <outer.repository>${settings.localRepository}</outer.repository>
                    <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
                    <!-- Classes run side by side; the methods of one share a tool, and take turns. -->
                    <junit.jupiter.execution.parallel.mode.classes.default>concurrent</junit.jupiter.execution.parallel.mode.classes.default>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
