# shellcheck shell=bash

# conda_install FOLDER PACKAGE...: installs from conda-forge, once. Fails if there is no client.
conda_install() {
  local prefix=$1 client
  shift
  [[ -f $prefix/.complete ]] && return 0
  client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "Installing $* from conda-forge into $prefix"
  rm -rf "$prefix"
  "$client" create --yes --quiet --override-channels --channel=conda-forge --prefix="$prefix" "$@" &&
    touch "$prefix/.complete"
}

# install_pyspark FOLDER: PySpark with pandas and Spark Connect, other readers of Parquet, the linters, and what builds the wheel.
install_pyspark() {
  conda_install "$1" python=3.12 pyspark=4.1 pandas pyarrow python-duckdb grpcio grpcio-status googleapis-common-protos zstandard ruff mypy pip hatchling
}
