#!/usr/bin/env bash
# Compiles examples/vendors, and some chapters of a book, with a real model, and
# lists the sentences that the gate refused beside their quotes.
#
#   eval "$(bench/scripts/local-model.sh)"
#   bench/scripts/compile-sample.sh OUT [BOOK SECTION...]
#   bench/scripts/compile-sample.sh out moby-dick.txt "chapter 30" "chapter 97"
#
# OUT gets the workspaces, to be read, and a JSON report for each run. Running it
# again carries on where it stopped. BUDGET limits the tokens of each run.
# Needs Go and jq, and IBID_MODEL set.
set -euo pipefail

(($# == 1 || $# > 2)) || { echo "usage: $0 OUT [BOOK SECTION...]" >&2; exit 2; }
: "${IBID_MODEL:?name a model, or start one with bench/scripts/local-model.sh}"
repo=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
go build -C "$repo" -o "$out/ibid" ./cmd/ibid

compile() {
	local workspace=$1 report
	shift
	report=$(mktemp "$out/report-XXXXXX")
	# A run that fails or is interrupted still reports what it did, if it did anything.
	"$out/ibid" -C "$out/$workspace" compile --json --budget "${BUDGET:-0}" "$@" >"$report" || [[ -s $report ]]
	mv "$report" "$report.json"
}

"$out/ibid" -C "$out/vendors" ingest --no-compile "$repo/examples/vendors" >&2
compile vendors
if (($# > 2)); then
	"$out/ibid" -C "$out/book" ingest --no-compile "$2" >&2
	for section in "${@:3}"; do compile book --section "$section"; done
fi

jq --raw-output --slurp '
	def total(f): map(f) | add;
	(.[].refusals[] | "refused:  \(.text)\n  as it   \(.reason)",
		(.citations[] | "  source  \(.quote | gsub("\\s+"; " "))"),
		(.repaired // empty | "  became  \(.)")),
	"",
	"\(.[0].model): \(total(.windows.read)) passages read, \(total(.windows.failed)) failed; \(total(.articles | length)) articles",
	"sentences: \(total(.statements.accepted)) accepted, \(total(.statements.repaired)) repaired, \(total(.statements.refused)) refused",
	"tokens: \(total(.usage.prompt_tokens)) prompt and \(total(.usage.completion_tokens)) completion, of which writing took \(total(.lead_usage | .prompt_tokens + .completion_tokens))"
' "$out"/report-*.json
