#!/bin/sh
# Cuts the embedded fonts down to the characters that the demo phone draws.
# Usage: subset.sh INTER_FOLDER NotoSansCJK-Regular.ttc material-icons-round.woff2
set -eu
here=$(dirname "$0")
subset() {
    name=$1
    shift
    pyftsubset "$@" --output-file="$here/$name.otf" --flavor=none --layout-features= --no-hinting \
        --drop-tables+=GSUB,GPOS,GDEF,BASE,VORG,vhea,vmtx --name-IDs=0,13,14
}
latin=20-7e,a0-ff,2013,2014,2018,2019,201c,201d,2022,2026,20ac
subset text-regular "$1/Inter-Regular.otf" --unicodes=$latin
subset text-medium "$1/Inter-Medium.otf" --unicodes=$latin
chinese=$(LC_ALL=C.UTF-8 grep -rohP '[\x{3000}-\x{9fff}\x{ff00}-\x{ffef}]' "$here/../src/apps")
subset chinese "$2" --font-number=2 --text="$chinese"
subset icons "$3" --unicodes="$(grep -oP '(?<=u\{)[0-9a-f]+' "$here/../src/ui/icon.rs")"
