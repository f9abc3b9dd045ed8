# shellcheck shell=bash
# Sourced by the scripts beside it. Installs what is missing of Java 17, Maven and the programs that tests call, on
# Debian and its relatives.

install_packages() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -q
  "${as_root[@]}" apt-get install -qy --no-install-recommends "$@"
}

maven() {
  mvn --batch-mode --no-transfer-progress "$@"
}

missing=()
javac_version=$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1 || true)
if [[ ! $javac_version =~ javac\ ([0-9]+) ]] || ((BASH_REMATCH[1] < 17)); then
  missing+=(openjdk-17-jdk-headless)
fi
command -v mvn >/dev/null || missing+=(maven)
for tool in chromium git gzip lz4 zstd; do
  command -v $tool >/dev/null || missing+=("$tool")
done
command -v bgzip >/dev/null || missing+=(tabix)

if ((${#missing[@]} > 0)); then
  install_packages "${missing[@]}"
  if [[ ${missing[0]} == openjdk-* ]]; then
    JAVA_HOME=/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)
    export JAVA_HOME
  fi
fi
