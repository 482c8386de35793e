#!/bin/sh
# Store a memory, recall it, and ask for something that is not stored. Needs a write token:
#   EMR_TOKEN=emr_... sh examples/curl.sh
set -eu

post() {
  curl --silent --show-error --fail-with-body "${EMR_URL:-http://localhost:8000}/api/v1/$1" \
    -H "Authorization: Bearer $EMR_TOKEN" -H "Content-Type: application/json" -d "$2"
  echo
}

post memories '{"content": "The relay listens on port 3479.", "subject": "relay"}'
post recall '{"query": "Which port does the relay listen on?"}'
post answer '{"query": "What is a good pizza dough recipe?"}'
