#!/bin/sh
# The desk has scored the submission. It leaves no reward if any conversation went ungraded.
sealed="${1:-/sealed}" logs="${2:-/logs/verifier}"
mkdir -p "$logs"
[ -f "$sealed/report.json" ] && cp "$sealed/report.json" "$logs/"
cp "$sealed/reward.json" "$logs/reward.json"
