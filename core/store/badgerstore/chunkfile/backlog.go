package chunkfile

import "slices"

// Backlog is the packing that is due. Its files are in order.
type Backlog struct {
	// Unpacked files have a rest that is worth packing, and Hasty ones were packed for speed.
	Unpacked, Hasty []int64
	// IsOverdue says that files are filled faster than they are packed.
	IsOverdue bool
}

const (
	// A file is packed again when its rest has leastRestBytes and, unless it is full, an eighth of what its pages have.
	leastRestBytes = 256 << 10
	pagesPerRest   = 8
	// MostRestBytes is how much may wait to be compressed before that is overdue.
	MostRestBytes = 4 * fileBytes
)

// Backlog says what to pack of the row up to a position.
func (w *Writer) Backlog(committed int64) (due Backlog) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var restBytes int64
	for number, s := range w.shapes {
		rest := min(s.length, committed-number*fileBytes) - s.Packed
		isFull := committed > (number+1)*fileBytes
		if rest >= leastRestBytes && (isFull || rest >= s.Packed/pagesPerRest) {
			due.Unpacked = append(due.Unpacked, number)
			restBytes += rest
		} else if s.IsHasty {
			due.Hasty = append(due.Hasty, number)
		}
	}
	slices.Sort(due.Unpacked)
	slices.Sort(due.Hasty)
	due.IsOverdue = restBytes >= MostRestBytes
	return due
}
