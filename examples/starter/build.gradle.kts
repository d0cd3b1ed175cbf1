// The same project as pom.xml, for Gradle. Keep the one that you use: see docs/packages.md.
plugins {
    java
}

repositories {
    // Gangway comes from built packages if -Pgangway.repository names them, or else from "mvn install".
    val packages = providers.gradleProperty("gangway.repository").orNull
    exclusiveContent {
        forRepository { if (packages == null) mavenLocal() else maven(packages) }
        filter { includeGroup("io.gangway") }
    }
    mavenCentral()
}

dependencies {
    implementation(platform("io.gangway:gangway-bom:0.1.0-SNAPSHOT"))
    implementation("io.gangway:gangway-java-api")
    testImplementation("io.gangway:gangway-junit-extension")
    testRuntimeOnly("org.junit.jupiter:junit-jupiter-engine")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.jar {
    manifest.attributes("Main-Class" to "starter.Pi")
}

tasks.test {
    useJUnitPlatform()
    jvmArgs("--enable-native-access=ALL-UNNAMED")
    // Gradle keeps -D options from the tests, and by default hides what a failure says.
    systemProperties(providers.systemPropertiesPrefixedBy("gangway.").get())
    testLogging {
        events("passed", "skipped", "failed", "standardOut", "standardError")
        setExceptionFormat("full")
    }
}
