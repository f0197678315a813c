#!/bin/sh
# For "--on-failure 'sh file-ticket.sh'": one GitHub issue for each failing test. While it is open, later failures are comments.
set -eu
body=$(cat; echo; echo "${RUN_URL:+The report is among the artefacts of $RUN_URL}")
open=$(gh issue list --state open --limit 1000 --json number,title \
  --jq "map(select(.title | endswith(\"[deskhand-$DESKHAND_TEST_ID]\"))) | .[0].number // empty")
if [ -n "$open" ]; then
  gh issue comment "$open" --body "$body"
else
  gh issue create --title "$DESKHAND_TITLE" --body "$body"
fi
