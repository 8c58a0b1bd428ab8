#!/usr/bin/env bash
# Times the installed tool as a whole process, beside age and an empty .NET program, and reads its peak memory.
# Needs Linux, age, GNU time, and 5 GiB free in the directory given, which should be a tmpfs.
set -euo pipefail
export LC_ALL=C DOTNET_NOLOGO=1
repository=$(cd "$(dirname "$0")/.." && pwd)
programs=$(mktemp -d)
data=$(mktemp -d -p "${1:-/dev/shm}")
trap 'rm -rf "$programs" "$data"' EXIT

cd "$programs"
dotnet pack "$repository/src/AesX.Tool" --artifacts-path "$programs/artifacts" -o "$programs/packages" --disable-build-servers >&2
dotnet tool install AesX.Tool --source packages --tool-path bin >&2
dotnet new console -o empty >&2
echo 'return;' >empty/Program.cs
dotnet build empty -c Release -o bin --disable-build-servers >&2
PATH=$programs/bin:$PATH

cd "$data"
head -c 1K /dev/urandom >small
head -c 1G /dev/urandom >large
aesx keygen -o key
age-keygen -o age.key 2>/dev/null
recipient=$(age-keygen -y age.key)
aesx encrypt small large --key-file key --quiet
age -r "$recipient" -o large.age large
aesx decrypt large.aesx -o - --key-file key | cmp - large

median() { sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'; }

# compare NAME RUNS PEER OURS: takes turns, so that both meet the same noise.
compare() {
  local commands=("$3" "$4") run side start
  rm -f times.*
  for ((run = 0; run < $2; run++)); do
    for side in 0 1; do
      rm -f out
      start=${EPOCHREALTIME/./}
      ${commands[side]}
      echo $((${EPOCHREALTIME/./} - start)) >>"times.$side"
    done
  done
  awk -v name="$1" -v peer="${3%% *}" -v theirs="$(median times.0)" -v ours="$(median times.1)" \
    'BEGIN { printf "%s: aesx %.0f ms, %s %.0f ms, ratio %.2f\n", name, ours / 1000, peer, theirs / 1000, ours / theirs }'
}

compare "encrypt 1 GiB" 15 "age -r $recipient -o out large" "aesx encrypt large -o out --key-file key"
compare "decrypt 1 GiB" 15 "age -d -i age.key -o out large.age" "aesx decrypt large.aesx -o out --key-file key"
compare "encrypt 1 KiB" 101 empty "aesx encrypt small -o out --key-file key"
compare "decrypt 1 KiB" 101 empty "aesx decrypt small.aesx -o out --key-file key"

for size in 1G 10G; do
  truncate -s "$size" sparse
  command time -f %M -o encrypt.kib aesx encrypt sparse -o - --key-file key | command time -f %M -o decrypt.kib aesx decrypt --key-file key >/dev/null
  echo "peak memory at ${size}iB: encrypt $(($(<encrypt.kib) / 1024)) MiB, decrypt $(($(<decrypt.kib) / 1024)) MiB"
done
