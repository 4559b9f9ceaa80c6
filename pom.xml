<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.narrowcast</groupId>
  <artifactId>narrowcast</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Narrowcast</name>
  <description>Low-precision kernels for the JVM, written as annotated Java.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <modules>
    <module>runtime</module>
    <module>runtime-x86</module>
    <module>dsl-annotations</module>
    <module>dsl-processor</module>
    <module>toolkit</module>
    <module>samples</module>
    <module>conformance</module>
    <module>consumers</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2027-01-02T00:00:00Z</project.build.outputTimestamp>
    <auto-service.version>1.1.1</auto-service.version>
    <format.mode>--dry-run --set-exit-if-changed</format.mode>
    <format.skip>false</format.skip>
    <!-- NullAway reads the source alone; Error Prone reads tests and generated kernels too. -->
    <errorprone.options>-Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true</errorprone.options>
    <errorprone.test.options>-Xep:NullAway:OFF -XepOpt:NullAway:OnlyNullMarked=true</errorprone.test.options>
    <!-- True in the modules that no user depends on. -->
    <unpublished>false</unpublished>
    <maven.install.skip>${unpublished}</maven.install.skip>
    <maven.deploy.skip>${unpublished}</maven.deploy.skip>
    <maven.source.skip>${unpublished}</maven.source.skip>
    <maven.javadoc.skip>${unpublished}</maven.javadoc.skip>
    <test.jvm.flags>--add-modules jdk.incubator.vector</test.jvm.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.narrowcast</groupId>
        <artifactId>runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.narrowcast</groupId>
        <artifactId>runtime-x86</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.narrowcast</groupId>
        <artifactId>dsl-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.narrowcast</groupId>
        <artifactId>dsl-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.narrowcast</groupId>
        <artifactId>toolkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-toolchains-plugin</artifactId>
        <version>3.3.0</version>
        <executions>
          <execution>
            <!-- Maven prints this id when no JDK matches, so it carries the advice. -->
            <id>needs-JDK-25--install-it-or-set-JAVA25_HOME</id>
            <goals>
              <goal>select-jdk-toolchain</goal>
            </goals>
            <configuration>
              <version>[25,26)</version>
              <useJdk>Never</useJdk>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <release>25</release>
          <fork>true</fork>
          <compilerArgs>
            <!-- "exports" would have users read JSpecify, which is needed only here. -->
            <arg>-Xlint:all,-processing,-incubating,-exports</arg>
            <arg>-Werror</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>--add-modules=jdk.incubator.vector</arg>
            <!-- javac lives for seconds: the optimizing JIT costs more than it returns. -->
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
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
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.53.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Xplugin:ErrorProne ${errorprone.options} -XepExcludedPaths:.*/jmh_generated/.*</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compilerArgs combine.children="append">
                <arg>-Xplugin:ErrorProne ${errorprone.test.options}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <useModulePath>false</useModulePath>
          <argLine>${test.jvm.flags}</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.4.0</version>
        <executions>
          <execution>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <release>25</release>
          <doclint>all</doclint>
          <quiet>true</quiet>
          <notimestamp>true</notimestamp>
          <locale>en</locale>
          <detectOfflineLinks>false</detectOfflineLinks>
          <excludePackageNames>io.github.narrowcast.processor.*:io.github.narrowcast.tile</excludePackageNames>
          <additionalOptions>
            <option>-Werror</option>
            <option>--no-fonts</option>
          </additionalOptions>
          <additionalJOptions>
            <option>-J-XX:TieredStopAtLevel=1</option>
            <option>-J-XX:+UseSerialGC</option>
          </additionalJOptions>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <!-- The formatter must parse Java 25, so it runs in the toolchain's JVM, not in Maven's. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <inherited>false</inherited>
        <executions>
          <execution>
            <id>list-sources</id>
            <phase>validate</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${format.skip}</skip>
              <target>
                <pathconvert property="sources" pathsep="${line.separator}" dirsep="/">
                  <fileset dir="${project.basedir}" includes="*/src/**/*.java" excludes="**/resources/**"/>
                  <map from="${project.basedir}${file.separator}" to=""/>
                </pathconvert>
                <echo file="${project.build.directory}/sources.txt" message="${sources}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <inherited>false</inherited>
        <executions>
          <execution>
            <id>format--fix-with-mvn-N-validate-Dformat.mode=--replace</id>
            <phase>validate</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${format.skip}</skip>
              <executable>java</executable>
              <includePluginDependencies>true</includePluginDependencies>
              <commandlineArgs>
                -XX:TieredStopAtLevel=1
                --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED
                --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED
                -cp %classpath com.google.googlejavaformat.java.Main ${format.mode} @target/sources.txt
              </commandlineArgs>
            </configuration>
          </execution>
        </executions>
        <dependencies>
          <dependency>
            <groupId>com.google.googlejavaformat</groupId>
            <artifactId>google-java-format</artifactId>
            <version>1.37.0</version>
          </dependency>
        </dependencies>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
<<<<<<< Updated upstream
      <!-- Opt-in, because the peers are large downloads. -->
      <id>benchmarks</id>
      <modules>
        <module>benchmarks</module>
      </modules>
    </profile>
    <profile>
      <!-- -Dquick: an edit-and-run loop without the formatter and the static checks. -->
=======
      <!-- -Dquick: an edit-and-run loop without the formatter, the static checks and Javadoc. -->
>>>>>>> Stashed changes
      <id>quick</id>
      <activation>
        <property>
          <name>quick</name>
        </property>
      </activation>
      <properties>
        <format.skip>true</format.skip>
        <maven.javadoc.skip>true</maven.javadoc.skip>
        <errorprone.options>-XepDisableAllChecks</errorprone.options>
        <errorprone.test.options>-XepDisableAllChecks</errorprone.test.options>
      </properties>
    </profile>
    <profile>
      <!-- The jar plugin reads module-info.class with Maven's own JDK, which may be 17. -->
      <id>module-descriptor</id>
      <activation>
        <file>
          <exists>src/main/java/module-info.java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>descriptor</id>
                <phase>compile</phase>
                <goals>
                  <goal>compile</goal>
                </goals>
                <configuration>
                  <release>17</release>
                  <proc>none</proc>
                  <!-- The plugin empties this directory, so it must not be the main one. -->
                  <generatedSourcesDirectory>${project.build.directory}/generated-sources/none</generatedSourcesDirectory>
                  <includes>
                    <include>module-info.java</include>
                  </includes>
                  <compilerArgs combine.self="override">
                    <arg>-Xlint:-incubating</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
