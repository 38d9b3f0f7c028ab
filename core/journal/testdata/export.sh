#!/bin/sh
# Prints a sample export, made by the reverify on the PATH in a throwaway
# repository. The work is made up, and no person decided any of it.
#
#     sh export.sh > export.json
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=sample GIT_AUTHOR_EMAIL=sample@example.com \
	GIT_COMMITTER_NAME=sample GIT_COMMITTER_EMAIL=sample@example.com
exec 3>&1 >&2
mkdir "$scratch/shop" && cd "$scratch/shop" && git init -q -b main
mkdir -p tests verification/receipts
echo 'grep -q empty basket.sh' >tests/basket.sh
echo '# baskets' >basket.sh
git add . && git commit -qm start

# Ten commits, of which the three large ones fail, and one run on a dirty tree.
receipt() {
	printf '1..1\n%s 1 - basket\n' "$2" >"$scratch/report.tap"
	reverify import "$scratch/report.tap" >"$scratch/receipt.json"
	mv "$scratch/receipt.json" "verification/receipts/$1.json"
}
for n in 1 2 3 4 5 6 7 8 9 10; do
	case $n in
	3 | 6 | 9) seq 400 >"module$n.sh" && result='not ok' ;;
	*) seq 10 >"tests/case$n.sh" && result=ok ;;
	esac
	git add . && git commit -qm "change $n"
	receipt "run-$n" "$result"
done
touch uncommitted && receipt dirty ok && rm uncommitted

reverify perf record sort --fixture module3.sh --samples 5 -- sort module3.sh
by='sample (no person)'

done=$(reverify work add 'Sample: reject an empty basket' --criterion 'A test covers it' --criterion 'The message says <why>')
worktree=$(reverify work start "$done" --port web -- sleep 600)
reverify work checkpoint "$done" -- sh tests/basket.sh || true
echo '# refuse an empty one' >>"$worktree/basket.sh"
passed=$(reverify work checkpoint "$done" -- sh tests/basket.sh)
git -C "$worktree" commit -qam 'Reject an empty basket'
reverify work stop "$done"
reverify work close "$done" --disposition satisfied --reason 'The new test passes.' --by "$by" --evidence "$passed" --evidence run-10
git merge -q "$(git -C "$worktree" branch --show-current)"

reopened=$(reverify work add 'Sample: round totals')
reverify work close "$reopened" --disposition waived --reason 'Left for later; see /tmp/notes.txt.' --by "$by"
reverify work edit "$reopened" --goal 'Sample: round totals half to even'
reverify work start "$reopened"

reverify perf record sort --fixture module3.sh --samples 7 -- sort module3.sh
reverify perf record sources --size tests=tests
reverify calibrate
reverify work list
reverify work show "$done"
reverify perf list
reverify export
cat verification/workbench/export.json >&3
