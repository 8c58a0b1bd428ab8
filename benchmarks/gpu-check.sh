#!/usr/bin/env bash
# Builds the GPU check as one archive, for x86-64 Linux with an NVIDIA driver but no .NET and no network.
#
#   benchmarks/gpu-check.sh [ARCHIVE]
#
# There, run:  tar xf gpu-check.tar.gz && gpu-check/AesX.GpuCheck results.json
set -euo pipefail
export DOTNET_NOLOGO=1
repository=$(cd "$(dirname "$0")/.." && pwd)
archive=${1:-$repository/artifacts/gpu-check.tar.gz}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

dotnet publish "$repository/benchmarks/AesX.GpuCheck" -c Release -r linux-x64 --self-contained -v quiet \
  --artifacts-path "$work/artifacts" -o "$work/gpu-check" >&2
mkdir -p "$(dirname "$archive")"
tar -czf "$archive" -C "$work" gpu-check

size=$(wc -c <"$archive")
echo "$archive: $((size >> 20)) MiB"
((size < 60 << 20)) || { echo "That is over the limit of 60 MiB." >&2; exit 1; }
