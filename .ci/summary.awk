# Shortens the output of `go test -v`, followed by "exit N": a line for each package and for each
# skipped test, and all that a package printed if it failed.
/^exit [0-9]+$/ { status = $2; next }
/^=== |^ *--- PASS|^PASS$|^\? / { next }
/^ *--- SKIP/ { skipped = skipped "skipped " $3 ": " reason "\n"; next }
/^ok / { print; printf "%s", skipped; fflush(); held = skipped = ""; next }
/^FAIL\t/ { printf "%s%s\n%s", held, $0, skipped; fflush(); held = skipped = ""; next }
/^ +[a-z0-9_]+\.go:[0-9]+: / { reason = $0; sub(/^[^:]+:[0-9]+: /, "", reason) }
{ held = held $0 "\n" }
END { printf "%s", held; exit status }
