#!/usr/bin/env bash
# Times the installed tool as a whole process, and reads its peak memory.
#
#   benchmarks/tool.sh [TMPFS [PART...]]
#
# The parts are peers, recipients, start, threads, update, archive, extract and memory. The default is all of them.
# Needs Linux, age 1.3, GNU time, 5 GiB free in TMPFS (/dev/shm by default), and a clone on a disk with 21 GiB free.
set -euo pipefail
export LC_ALL=C DOTNET_NOLOGO=1
repository=$(cd "$(dirname "$0")/.." && pwd)
parts=("${@:2}")
((${#parts[@]} > 0)) || parts=(peers recipients start threads update archive extract memory)
for part in "${parts[@]}"; do
  [[ $part =~ ^(peers|recipients|start|threads|update|archive|extract|memory)$ ]] || { echo "There is no part '$part'." >&2; exit 2; }
done

mkdir -p "$repository/artifacts"
programs=$(mktemp -d)
data=$(mktemp -d -p "${1:-/dev/shm}")
disk=$(mktemp -d -p "$repository/artifacts")
trap 'jobs -p | xargs -r kill; rm -rf "$programs" "$data" "$disk"' EXIT

install_tool() {
  dotnet pack "$repository/src/AesX.Tool" --artifacts-path "$programs/artifacts" -o "$programs/packages" --disable-build-servers >&2
  dotnet tool install AesX.Tool --source "$programs/packages" --tool-path "$programs/bin" >&2
}

median() { sort -n "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'; }

reset() { rm -f out; }

# compare NAME RUNS PEER-NAME PEER OURS: takes turns, so that both meet the same noise.
compare() {
  local commands=("$4" "$5") run side start
  rm -f times.*
  for ((run = 0; run < $2; run++)); do
    for side in $((run % 2)) $((1 - run % 2)); do
      reset
      start=${EPOCHREALTIME/./}
      eval "${commands[side]}"
      echo $((${EPOCHREALTIME/./} - start)) >>"times.$side"
    done
  done
  awk -v name="$1" -v peer="$3" -v theirs="$(median times.0)" -v ours="$(median times.1)" \
    'BEGIN { printf "%s: aesx %.0f ms, %s %.0f ms, ratio %.3g\n", name, ours / 1000, peer, theirs / 1000, ours / theirs }'
}

peers() {
  head -c 1G /dev/urandom >large
  age-keygen -o age.key 2>/dev/null
  local recipient
  recipient=$(age-keygen -y age.key)
  aesx encrypt large --key-file key --quiet
  age -r "$recipient" -o large.age large
  aesx decrypt large.aesx -o - --key-file key | cmp - large

  compare "encrypt 1 GiB" 15 age "age -r $recipient -o out large" "aesx encrypt large -o out --key-file key"
  compare "decrypt 1 GiB" 15 age "age -d -i age.key -o out large.age" "aesx decrypt large.aesx -o out --key-file key"
  compare "encrypt 1 GiB" 15 "a plain copy" "dd if=large of=out bs=1M status=none" "aesx encrypt large -o out --key-file key"
  rm large*
}

# Both use ML-KEM-768 with X25519.
recipients() {
  head -c 1G /dev/urandom >large
  age-keygen -pq -o age-pq.key 2>/dev/null
  age-keygen -y age-pq.key >age-pq.pub
  aesx keygen --pair -o id
  local armor
  for armor in "" --armor; do
    aesx encrypt large --recipient id.pub $armor
    aesx decrypt large.aesx -o - --identity id | cmp - large
    compare "encrypt 1 GiB to a recipient $armor" 11 age "age -R age-pq.pub $armor -o out large" \
      "aesx encrypt large -o out --recipient id.pub $armor"
    reset && age -R age-pq.pub $armor -o large.age large
    compare "decrypt it" 11 age "age -d -i age-pq.key -o out large.age" "aesx decrypt large.aesx -o out --identity id"
    rm large.*
  done
  rm large
}

start() {
  dotnet new console -o "$programs/empty" >&2
  echo 'return;' >"$programs/empty/Program.cs"
  dotnet build "$programs/empty" -c Release -o "$programs/bin" --disable-build-servers >&2
  head -c 1K /dev/urandom >small
  aesx encrypt small --key-file key
  local work
  for work in "encrypt small" "decrypt small.aesx"; do
    compare "${work%% *} 1 KiB" 101 "an empty program" empty "aesx $work -o out --key-file key"
  done
}

# against_one_thread NAME COMMAND, in which OPTIONS stands for the key and the thread count.
against_one_thread() {
  compare "$1" 21 "one thread" "${2/OPTIONS/--key-file key --threads 1}" "${2/OPTIONS/--key-file key}"
}

threads() {
  head -c 300M /dev/urandom >medium
  aesx encrypt medium --key-file key
  local load core hogs=()
  for load in idle busy; do
    if [[ $load == busy ]]; then
      for ((core = 0; core < $(nproc); core++)); do
        sha256sum /dev/zero &
        hogs+=($!)
      done
    fi
    against_one_thread "$load, encrypt a file" "aesx encrypt medium -o out OPTIONS"
    against_one_thread "$load, encrypt a pipe" "cat medium | aesx encrypt -o out OPTIONS"
    against_one_thread "$load, decrypt a file into a pipe" "aesx decrypt medium.aesx -o - OPTIONS | cat >/dev/null"
    against_one_thread "$load, decrypt a pipe into a pipe" "cat medium.aesx | aesx decrypt OPTIONS | cat >/dev/null"
  done
  kill "${hogs[@]}"
  wait
  rm medium*
}

make_tree() {
  [[ ! -d $disk/in ]] || return 0
  local folder
  for folder in {1..100}; do
    mkdir -p "$disk/in/$folder"
    head -c 500000 /dev/urandom | split -b 1000 -a 3 - "$disk/in/$folder/"
  done

  # --update does not trust a time that is too recent to show a later edit.
  find "$disk/in" -type f -exec touch -d '1 hour ago' {} +
  sleep 3
}

update() (
  make_tree
  arguments="encrypt -r $(printf %q "$disk/in") --update --key-file key --quiet --output-dir $(printf %q "$disk")"
  eval "aesx $arguments/kept"

  # For five seconds ext4 passes over freed inodes, which would slow whoever runs next.
  reset() { rm -rf "$disk/new" && sync && sleep 6; }
  compare "--update over 50,000 unchanged files" 5 "the first run" "aesx $arguments/new" "aesx $arguments/kept"
)

# The folders are on the disk, in the page cache. Both sides write to TMPFS.
archive() {
  make_tree
  mkdir "$disk/large"
  head -c 1G /dev/urandom | split -b 128M - "$disk/large/"
  sync
  local recipient folder name
  recipient=$(age-keygen 2>/dev/null | age-keygen -y)
  for folder in in large; do
    aesx encrypt "$disk/$folder" -o - --key-file key | aesx decrypt --key-file key | tar -x
    diff -r "$disk/$folder" "$folder"
    rm -r "$folder"
    [[ $folder == in ]] && name="50,000 small files" || name="1 GiB in 8 files"
    compare "archive $name" 15 "tar | age" "tar -c -C $(printf %q "$disk") $folder | age -r $recipient -o out" \
      "aesx encrypt $(printf %q "$disk/$folder") -o out --key-file key"
  done
  rm -r "$disk/large" out
}

# The small file comes last, so that every header before it is read.
extract() (
  mkdir ten
  truncate -s 1G ten/{0..9}
  head -c 1K /dev/urandom >ten/small
  aesx encrypt ten -o "$disk/ten.aesx" --key-file key
  arguments="extract $(printf %q "$disk/ten.aesx") --output-dir $(printf %q "$disk/out") --key-file key"
  reset() { rm -rf "$disk/out" && sync; }
  compare "extract 1 KiB from 10 GiB" 3 "all of it" "aesx $arguments" "aesx $arguments ten/small"
  cmp ten/small "$disk/out/ten/small"
  rm -r ten "$disk/ten.aesx" "$disk/out"
)

# archive_memory FOLDERS: for 500,000 empty files, spread over that many folders.
archive_memory() {
  local folder
  for ((folder = 0; folder < $1; folder++)); do
    mkdir -p "many/$folder"
    (cd "many/$folder" && seq -f 'document-%08.0f.txt' $((500000 / $1)) | xargs touch)
  done
  command time -f %M -o encrypt.kib aesx encrypt many --key-file key
  rm -r many
  command time -f %M -o decrypt.kib aesx extract many.tar.aesx --key-file key
  (($(find many -type f | wc -l) == 500000))
  echo "peak memory for 500,000 files in $1 folders: archive $(($(<encrypt.kib) / 1024)) MiB, extract $(($(<decrypt.kib) / 1024)) MiB"
  rm -r many many.tar.aesx
}

memory() {
  archive_memory 1
  archive_memory 5000
  for size in 1G 10G; do
    truncate -s "$size" sparse
    for armor in "" --armor; do
      command time -f %M -o encrypt.kib aesx encrypt sparse -o - --key-file key $armor |
        command time -f %M -o decrypt.kib aesx decrypt --key-file key >/dev/null
      echo "peak memory at ${size}iB $armor: encrypt $(($(<encrypt.kib) / 1024)) MiB, decrypt $(($(<decrypt.kib) / 1024)) MiB"
    done
  done
  dotnet build "$repository/benchmarks/AesX.Benchmarks" -c Release --artifacts-path "$programs/artifacts" \
    -o "$programs/suite" --disable-build-servers >&2
  "$programs/suite/AesX.Benchmarks" streams
}

cd "$data"
install_tool
PATH=$programs/bin:$PATH
aesx keygen -o key
for part in "${parts[@]}"; do "$part"; done
