package route

import "strings"

// Suggest returns a sentence, with a space before it, that offers the name nearest to what was
// typed. It returns "" if none is near.
func Suggest(typed string, names []string) string {
	typed = strings.ToLower(typed)
	nearest, least := "", 1+min(3, max(1, len(typed)/3))
	for _, name := range names {
		if len(typed) > len(name)+least {
			continue
		}
		distance := editDistance(typed, strings.ToLower(name))
		if len(typed) > 3 && strings.HasPrefix(name, typed+"_") {
			distance = 1 // "session" for "session_id"
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	if nearest == "" {
		return ""
	}
	return " Did you mean " + Quote(nearest) + "?"
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours from a to b.
func editDistance(a, b string) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range len(b) {
			change := above[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
