#!/usr/bin/env bash
# Fuzzes one parser: run.sh TARGET [SECONDS [FOLDER]]. It fails if it finds a crash or a hang.
# It needs Linux, with afl-fuzz (AFL++) and sharpfuzz (the .NET tool SharpFuzz.CommandLine) on the PATH.
set -euo pipefail
project=$(dirname "$0")
target=${1:-} seconds=${2:-300}
for program in afl-fuzz sharpfuzz; do
  command -v "$program" >/dev/null || { echo "$program is not on the PATH." >&2; exit 2; }
done
work=${3:-$(mktemp -d)}

dotnet build "$project" -v quiet -p:RunAnalyzers=false
built=$project/bin/Debug/net10.0
dotnet "$built/AesX.Fuzz.dll" prepare "$target" "$work"

# One copy replays findings, and one is instrumented. The ciphers are left out of that: they never branch on data.
rm -rf "$work/plain" "$work/instrumented"
cp -r "$built" "$work/plain"
cp -r "$built" "$work/instrumented"
sharpfuzz "$work/instrumented/AesX.dll" AesX.Pipelines AesX.Chunk AesX.DecryptingStream
sharpfuzz "$work/instrumented/AesX.Tool.dll" AesX.Tool.Archives
for library in AesX.Files AesX.Keysets Google.Protobuf; do sharpfuzz "$work/instrumented/$library.dll"; done

# dotnet itself has no instrumentation, and SharpFuzz reports crashes with no core dump.
export AFL_SKIP_BIN_CHECK=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1
export AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1 AFL_AUTORESUME=1 AFL_FAST_CAL=1
echo "Fuzzing $target for $seconds seconds in $work"
afl-fuzz -i "$work/seeds" -x "$work/words" -o "$work/found" -V "$seconds" -t 10000 -m none -G 70000 \
  -- dotnet "$work/instrumented/AesX.Fuzz.dll" fuzz "$target" >"$work/log" 2>&1 || { tail "$work/log"; exit 2; }

found=$work/found/default
grep -E '^(run_time|execs_done|corpus_count|corpus_found|edges_found|saved_crashes|saved_hangs) ' "$found/fuzzer_stats"
shopt -s nullglob
crashes=("$found"/crashes/id*) hangs=("$found"/hangs/id*)
for hang in "${hangs[@]}"; do echo "$hang: HANGS"; done
((${#crashes[@]} == 0)) || dotnet "$work/plain/AesX.Fuzz.dll" replay "$target" "${crashes[@]}"
((${#crashes[@]} + ${#hangs[@]} == 0))
