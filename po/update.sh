#!/bin/bash
# Brings the template and the catalogues up to date with the sources. With --check it changes nothing,
# and fails if the template is stale, or a catalogue is incomplete or has a wrong format.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."
export LC_ALL=C.UTF-8
new=$(mktemp)
trap 'rm -f "$new"' EXIT

# With no line numbers or date, so that only a change of text changes the file.
mapfile -t files < <(grep -rlE '\bN?_\(|g_dngettext|translatable="yes"' libprof/snapshot viewer | LC_ALL=C sort)
xgettext --from-code=UTF-8 --keyword=_ --keyword=N_ --keyword=g_dngettext:2,3 --add-comments=Translators \
    --add-location=file --package-name=libprof --foreign-user --output=- "${files[@]}" data/*.in |
    sed -e '/^"POT-Creation-Date/d' -e '1,/^msgid ""$/{/^#/d}' -e 's/YEAR-MO-DA HO:MI+ZONE//' \
        -e 's/FULL NAME <EMAIL@ADDRESS>//; s/LANGUAGE <LL@li.org>//' >"$new"

if [ "${1:-}" != --check ]; then
    cp "$new" po/libprof.pot
    for catalogue in po/*.po; do
        msgmerge --quiet --update --backup=none --add-location=file "$catalogue" po/libprof.pot
        msgattrib --no-obsolete --add-location=file --output-file="$catalogue" "$catalogue"
        msgfmt --statistics --verbose --output-file=/dev/null "$catalogue"
    done
    exit
fi
diff po/libprof.pot "$new" || { echo "The template is stale: run po/update.sh" && exit 1; }
for language in $(<po/LINGUAS); do
    msgcmp "po/$language.po" po/libprof.pot
    msgfmt --check --output-file=/dev/null "po/$language.po"
done
