package jsonwalk

// SkipSpace returns the first offset from i on that is not JSON white space.
func SkipSpace(doc string, i int) int {
	for i < len(doc) && (doc[i] == ' ' || doc[i] == '\n' || doc[i] == '\t' || doc[i] == '\r') {
		i++
	}
	return i
}

// End returns the offset just past the value that starts at i, or -1 if there is none or it nests
// deeper than maxDepth. It matches quotes and brackets, and validates nothing else.
func End(doc string, i, maxDepth int) int {
	if i >= len(doc) {
		return -1
	}
	if c := doc[i]; c != '"' && c != '{' && c != '[' {
		return scalarEnd(doc, i)
	}
	for depth := 0; i < len(doc); {
		switch doc[i] {
		case '"':
			if i = stringEnd(doc, i); i < 0 {
				return -1
			}
		case '{', '[':
			if i, depth = i+1, depth+1; depth > maxDepth {
				return -1
			}
		case '}', ']':
			i, depth = i+1, depth-1
		default:
			i++
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

func scalarEnd(doc string, start int) int {
	i := start
	for ; i < len(doc); i++ {
		if c := doc[i]; (c < '0' || c > '9') && (c < 'a' || c > 'z') && c != '-' && c != '.' && c != '+' && c != 'E' {
			break
		}
	}
	if i == start {
		return -1
	}
	return i
}
